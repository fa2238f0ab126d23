-- CreateEnum
CREATE TYPE "ImportStatus" AS ENUM ('reading', 'checking', 'importing', 'done', 'failed');

-- AlterEnum
ALTER TYPE "GrantSource" ADD VALUE 'import';

-- AlterTable
ALTER TABLE "Grant" ADD COLUMN     "imported" JSONB,
ADD COLUMN     "subscriptionId" TEXT;

-- AlterTable
ALTER TABLE "License" ADD COLUMN     "erasedAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Order" ADD COLUMN     "erasedAt" TIMESTAMPTZ(3),
ADD COLUMN     "followed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "quiet" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "PaymentEvent" ADD COLUMN     "erasedAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Reconciliation" ADD COLUMN     "backfillId" TEXT;

-- CreateTable
CREATE TABLE "Import" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "dryRun" BOOLEAN NOT NULL,
    "status" "ImportStatus" NOT NULL,
    "access" TEXT,
    "cursor" TEXT,
    "total" INTEGER NOT NULL DEFAULT 0,
    "created" INTEGER NOT NULL DEFAULT 0,
    "updated" INTEGER NOT NULL DEFAULT 0,
    "unchanged" INTEGER NOT NULL DEFAULT 0,
    "skipped" INTEGER NOT NULL DEFAULT 0,
    "errorCount" INTEGER NOT NULL DEFAULT 0,
    "errors" JSONB NOT NULL DEFAULT '[]',
    "notes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Import_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImportRow" (
    "importId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "line" INTEGER NOT NULL,
    "subscription" TEXT,
    "owner" TEXT,
    "sealed" BYTEA NOT NULL,

    CONSTRAINT "ImportRow_pkey" PRIMARY KEY ("importId","kind","ref","line")
);

-- CreateTable
CREATE TABLE "Backfill" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "sendEmail" BOOLEAN,
    "cursor" TEXT NOT NULL DEFAULT '',
    "issued" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Backfill_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Compat" (
    "productId" TEXT NOT NULL,
    "service" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "externalId" TEXT NOT NULL,
    "permalink" TEXT,
    "settings" JSONB NOT NULL,

    CONSTRAINT "Compat_pkey" PRIMARY KEY ("productId","service")
);

-- CreateTable
CREATE TABLE "UseCount" (
    "licenseId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "uses" INTEGER NOT NULL,

    CONSTRAINT "UseCount_pkey" PRIMARY KEY ("licenseId")
);

-- CreateTable
CREATE TABLE "Erasure" (
    "accountId" TEXT NOT NULL,
    "emailHash" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Erasure_pkey" PRIMARY KEY ("accountId","emailHash")
);

-- CreateIndex
CREATE INDEX "Import_accountId_id_idx" ON "Import"("accountId", "id");

-- CreateIndex
CREATE INDEX "Backfill_accountId_id_idx" ON "Backfill"("accountId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Compat_service_externalId_key" ON "Compat"("service", "externalId");

-- CreateIndex
CREATE UNIQUE INDEX "Compat_service_permalink_key" ON "Compat"("service", "permalink");

-- CreateIndex
CREATE INDEX "Grant_subscriptionId_idx" ON "Grant"("subscriptionId");

-- AddForeignKey
ALTER TABLE "Reconciliation" ADD CONSTRAINT "Reconciliation_backfillId_fkey" FOREIGN KEY ("backfillId") REFERENCES "Backfill"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Import" ADD CONSTRAINT "Import_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImportRow" ADD CONSTRAINT "ImportRow_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImportRow" ADD CONSTRAINT "ImportRow_importId_fkey" FOREIGN KEY ("importId") REFERENCES "Import"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Backfill" ADD CONSTRAINT "Backfill_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Compat" ADD CONSTRAINT "Compat_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Compat" ADD CONSTRAINT "Compat_productId_fkey" FOREIGN KEY ("productId") REFERENCES "Product"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UseCount" ADD CONSTRAINT "UseCount_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UseCount" ADD CONSTRAINT "UseCount_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Erasure" ADD CONSTRAINT "Erasure_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What an erasure looks for.
CREATE INDEX "Delivery_recipient" ON "Delivery"(lower("to"));
CREATE INDEX "Delivery_alerts" ON "Delivery"("accountId") WHERE "kind" = 'findings';

-- A subscriber who has a key from here can have an imported one beside it. Only one is ever ours to mail.
DROP INDEX "LicenseKey_one_current";
CREATE UNIQUE INDEX "LicenseKey_one_current" ON "LicenseKey"("licenseId") WHERE "replacedAt" IS NULL AND NOT "handedOver";
