-- AlterEnum
ALTER TYPE "GrantSource" ADD VALUE 'trial';

-- AlterTable
ALTER TABLE "License" ADD COLUMN     "updatesExtendedUntil" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Order" ADD COLUMN     "attachTo" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "checkoutId" TEXT,
ADD COLUMN     "unmatchedRenewals" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Plan" ADD COLUMN     "checkoutUrl" TEXT;

-- CreateTable
CREATE TABLE "Activation" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "licenseId" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "name" TEXT,
    "airGapped" BOOLEAN NOT NULL DEFAULT false,
    "leaseUntil" TIMESTAMPTZ(3),
    "activatedAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Activation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SigningKey" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "productId" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,
    "privateKey" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "SigningKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Trial" (
    "licenseId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "productId" TEXT NOT NULL,
    "emailHash" TEXT NOT NULL,
    "machineHash" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Trial_pkey" PRIMARY KEY ("licenseId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Activation_licenseId_fingerprint_key" ON "Activation"("licenseId", "fingerprint");

-- CreateIndex
CREATE INDEX "SigningKey_productId_idx" ON "SigningKey"("productId");

-- CreateIndex
CREATE INDEX "Trial_productId_createdAt_idx" ON "Trial"("productId", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Trial_productId_emailHash_key" ON "Trial"("productId", "emailHash");

-- CreateIndex
CREATE UNIQUE INDEX "Trial_productId_machineHash_key" ON "Trial"("productId", "machineHash");

-- CreateIndex
CREATE INDEX "Order_checkoutId_idx" ON "Order"("checkoutId");

-- AddForeignKey
ALTER TABLE "Activation" ADD CONSTRAINT "Activation_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Activation" ADD CONSTRAINT "Activation_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SigningKey" ADD CONSTRAINT "SigningKey_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SigningKey" ADD CONSTRAINT "SigningKey_productId_fkey" FOREIGN KEY ("productId") REFERENCES "Product"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What schema.prisma cannot say.
CREATE INDEX "Order_unmatched_renewals" ON "Order"("accountId") WHERE "unmatchedRenewals" <> '{}';

-- Each stored phase gains the new terms, at the values that its license has had all along.
UPDATE "License" SET "timeline" = (
  SELECT jsonb_agg(jsonb_build_object(
    'term', CASE WHEN phase->>'paidThrough' IS NULL THEN 'perpetual' ELSE 'subscription' END,
    'vouchedUntil', phase->'paidThrough',
    'endsAt', NULL, 'updatesUntil', NULL, 'fallbackUntil', NULL, 'leaseSeconds', NULL, 'offlineDays', NULL,
    'entitlements', '[]'::jsonb,
    'renewable', false,
    'resumable', phase->>'cause' IN ('subscription_ended', 'product_removed', 'unpaid', 'paused', 'grace_over')
  ) || phase ORDER BY place)
  FROM jsonb_array_elements("timeline") WITH ORDINALITY AS phases(phase, place)
);
