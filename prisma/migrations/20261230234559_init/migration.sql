-- CreateEnum
CREATE TYPE "WorkStatus" AS ENUM ('pending', 'running', 'done', 'failed');

-- CreateEnum
CREATE TYPE "EventOutcome" AS ENUM ('received', 'unused', 'wrong_mode', 'no_order', 'matched');

-- CreateEnum
CREATE TYPE "SyncOutcome" AS ENUM ('applied', 'stale', 'failed');

-- CreateEnum
CREATE TYPE "LicenseStatus" AS ENUM ('pending', 'active', 'past_due', 'suspended', 'canceled');

-- CreateEnum
CREATE TYPE "Hold" AS ENUM ('suspended', 'revoked');

-- CreateEnum
CREATE TYPE "GrantSource" AS ENUM ('order', 'staff');

-- CreateEnum
CREATE TYPE "DeliveryStatus" AS ENUM ('pending', 'sent', 'refused', 'no_address', 'skipped');

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "isDefault" BOOLEAN,
    "secret" TEXT NOT NULL,
    "tokenHash" TEXT,
    "alertEmail" TEXT,
    "notifyPaymentProblem" BOOLEAN NOT NULL DEFAULT true,
    "notifyAccessEnded" BOOLEAN NOT NULL DEFAULT true,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Connection" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "livemode" BOOLEAN NOT NULL,
    "credentials" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Connection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "detail" JSONB NOT NULL,
    "requestId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Work" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "status" "WorkStatus" NOT NULL,
    "requests" INTEGER NOT NULL DEFAULT 1,
    "runs" INTEGER NOT NULL DEFAULT 0,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "dueAt" TIMESTAMPTZ(3),
    "failingSince" TIMESTAMPTZ(3),
    "lastError" TEXT,

    CONSTRAINT "Work_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Product" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "archivedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Product_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Plan" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "productId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "prices" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "terms" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "archivedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "UnlicensedPrice" (
    "accountId" TEXT NOT NULL,
    "price" TEXT NOT NULL,

    CONSTRAINT "UnlicensedPrice_pkey" PRIMARY KEY ("accountId","price")
);

-- CreateTable
CREATE TABLE "PaymentEvent" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "connectionId" TEXT NOT NULL,
    "deliveryId" TEXT NOT NULL,
    "providerEventId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "subjectId" TEXT,
    "emailKey" TEXT,
    "body" BYTEA NOT NULL,
    "deliveries" INTEGER NOT NULL DEFAULT 1,
    "outcome" "EventOutcome" NOT NULL,
    "orderIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,
    "lastReceivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "PaymentEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Order" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "connectionId" TEXT NOT NULL,
    "providerOrderId" TEXT NOT NULL,
    "providerType" TEXT NOT NULL,
    "parentId" TEXT,
    "invoiceId" TEXT,
    "version" INTEGER NOT NULL DEFAULT 0,
    "snapshot" JSONB,
    "flaggedBills" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "references" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "prices" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "unmappedPrices" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "email" TEXT,
    "emailKey" TEXT,
    "name" TEXT,
    "issuable" BOOLEAN NOT NULL DEFAULT false,
    "entitled" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "syncedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Order_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Sync" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "orderId" TEXT NOT NULL,
    "outcome" "SyncOutcome" NOT NULL,
    "decision" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Sync_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "License" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "productId" TEXT NOT NULL,
    "orderId" TEXT,
    "email" TEXT,
    "emailKey" TEXT,
    "name" TEXT,
    "testMode" BOOLEAN NOT NULL DEFAULT false,
    "status" "LicenseStatus",
    "timeline" JSONB NOT NULL DEFAULT '[]',
    "firstUsableAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "ownerSetByStaff" BOOLEAN NOT NULL DEFAULT false,
    "hold" "Hold",
    "extendedUntil" TIMESTAMPTZ(3),
    "seatsOverride" INTEGER,
    "keptAfterRefund" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "License_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Grant" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "licenseId" TEXT NOT NULL,
    "productId" TEXT NOT NULL,
    "orderId" TEXT,
    "source" "GrantSource" NOT NULL,
    "lines" JSONB NOT NULL,
    "removed" BOOLEAN NOT NULL DEFAULT false,
    "unrelatedPrices" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "requestKey" TEXT,
    "requestHash" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Grant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LicenseKey" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "licenseId" TEXT NOT NULL,
    "productId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "ciphertext" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "sentAt" TIMESTAMPTZ(3),
    "replacedAt" TIMESTAMPTZ(3),

    CONSTRAINT "LicenseKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HistoryEntry" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "licenseId" TEXT NOT NULL,
    "from" "LicenseStatus",
    "to" "LicenseStatus",
    "cause" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "HistoryEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "to" TEXT,
    "toName" TEXT,
    "values" JSONB NOT NULL,
    "status" "DeliveryStatus" NOT NULL,
    "messageId" TEXT,
    "answer" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "sentAt" TIMESTAMPTZ(3),

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Operation" (
    "accountId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "deliveryId" TEXT,
    "licenseId" TEXT,
    "keyId" TEXT,
    "values" JSONB NOT NULL DEFAULT '{}',
    "suppressed" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Operation_pkey" PRIMARY KEY ("accountId","key")
);

-- CreateIndex
CREATE UNIQUE INDEX "Account_isDefault_key" ON "Account"("isDefault");

-- CreateIndex
CREATE UNIQUE INDEX "Account_tokenHash_key" ON "Account"("tokenHash");

-- CreateIndex
CREATE INDEX "Connection_accountId_idx" ON "Connection"("accountId");

-- CreateIndex
CREATE INDEX "AuditEntry_accountId_id_idx" ON "AuditEntry"("accountId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_subjectId_idx" ON "AuditEntry"("subjectId");

-- CreateIndex
CREATE INDEX "Work_kind_dueAt_idx" ON "Work"("kind", "dueAt");

-- CreateIndex
CREATE INDEX "Work_failingSince_idx" ON "Work"("failingSince");

-- CreateIndex
CREATE INDEX "Product_accountId_id_idx" ON "Product"("accountId", "id");

-- CreateIndex
CREATE INDEX "Plan_accountId_id_idx" ON "Plan"("accountId", "id");

-- CreateIndex
CREATE INDEX "PaymentEvent_accountId_id_idx" ON "PaymentEvent"("accountId", "id");

-- CreateIndex
CREATE INDEX "PaymentEvent_emailKey_idx" ON "PaymentEvent"("emailKey");

-- CreateIndex
CREATE INDEX "PaymentEvent_providerEventId_idx" ON "PaymentEvent"("providerEventId");

-- CreateIndex
CREATE INDEX "PaymentEvent_subjectId_idx" ON "PaymentEvent"("subjectId");

-- CreateIndex
CREATE INDEX "PaymentEvent_orderIds_idx" ON "PaymentEvent" USING GIN ("orderIds");

-- CreateIndex
CREATE UNIQUE INDEX "PaymentEvent_connectionId_deliveryId_key" ON "PaymentEvent"("connectionId", "deliveryId");

-- CreateIndex
CREATE INDEX "Order_accountId_id_idx" ON "Order"("accountId", "id");

-- CreateIndex
CREATE INDEX "Order_emailKey_idx" ON "Order"("emailKey");

-- CreateIndex
CREATE INDEX "Order_parentId_idx" ON "Order"("parentId");

-- CreateIndex
CREATE INDEX "Order_providerOrderId_idx" ON "Order"("providerOrderId");

-- CreateIndex
CREATE INDEX "Order_references_idx" ON "Order" USING GIN ("references");

-- CreateIndex
CREATE INDEX "Order_prices_idx" ON "Order" USING GIN ("prices");

-- CreateIndex
CREATE UNIQUE INDEX "Order_connectionId_providerOrderId_key" ON "Order"("connectionId", "providerOrderId");

-- CreateIndex
CREATE UNIQUE INDEX "Order_connectionId_invoiceId_key" ON "Order"("connectionId", "invoiceId");

-- CreateIndex
CREATE INDEX "Sync_orderId_idx" ON "Sync"("orderId");

-- CreateIndex
CREATE INDEX "License_accountId_id_idx" ON "License"("accountId", "id");

-- CreateIndex
CREATE INDEX "License_emailKey_idx" ON "License"("emailKey");

-- CreateIndex
CREATE UNIQUE INDEX "License_orderId_productId_key" ON "License"("orderId", "productId");

-- CreateIndex
CREATE INDEX "Grant_licenseId_idx" ON "Grant"("licenseId");

-- CreateIndex
CREATE UNIQUE INDEX "Grant_orderId_productId_key" ON "Grant"("orderId", "productId");

-- CreateIndex
CREATE UNIQUE INDEX "Grant_accountId_requestKey_key" ON "Grant"("accountId", "requestKey");

-- CreateIndex
CREATE INDEX "LicenseKey_licenseId_idx" ON "LicenseKey"("licenseId");

-- CreateIndex
CREATE INDEX "LicenseKey_sentAt_idx" ON "LicenseKey"("sentAt");

-- CreateIndex
CREATE UNIQUE INDEX "LicenseKey_hash_productId_key" ON "LicenseKey"("hash", "productId");

-- CreateIndex
CREATE INDEX "HistoryEntry_licenseId_idx" ON "HistoryEntry"("licenseId");

-- CreateIndex
CREATE INDEX "Delivery_accountId_id_idx" ON "Delivery"("accountId", "id");

-- CreateIndex
CREATE INDEX "Operation_deliveryId_idx" ON "Operation"("deliveryId");

-- CreateIndex
CREATE INDEX "Operation_licenseId_idx" ON "Operation"("licenseId");

-- AddForeignKey
ALTER TABLE "Connection" ADD CONSTRAINT "Connection_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEntry" ADD CONSTRAINT "AuditEntry_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Work" ADD CONSTRAINT "Work_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Product" ADD CONSTRAINT "Product_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_productId_fkey" FOREIGN KEY ("productId") REFERENCES "Product"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UnlicensedPrice" ADD CONSTRAINT "UnlicensedPrice_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PaymentEvent" ADD CONSTRAINT "PaymentEvent_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PaymentEvent" ADD CONSTRAINT "PaymentEvent_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Connection"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Order" ADD CONSTRAINT "Order_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Order" ADD CONSTRAINT "Order_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Connection"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Sync" ADD CONSTRAINT "Sync_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Sync" ADD CONSTRAINT "Sync_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES "Order"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "License" ADD CONSTRAINT "License_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "License" ADD CONSTRAINT "License_productId_fkey" FOREIGN KEY ("productId") REFERENCES "Product"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "License" ADD CONSTRAINT "License_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES "Order"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES "Order"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LicenseKey" ADD CONSTRAINT "LicenseKey_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LicenseKey" ADD CONSTRAINT "LicenseKey_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "HistoryEntry" ADD CONSTRAINT "HistoryEntry_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "HistoryEntry" ADD CONSTRAINT "HistoryEntry_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Operation" ADD CONSTRAINT "Operation_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Operation" ADD CONSTRAINT "Operation_deliveryId_fkey" FOREIGN KEY ("deliveryId") REFERENCES "Delivery"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Operation" ADD CONSTRAINT "Operation_licenseId_fkey" FOREIGN KEY ("licenseId") REFERENCES "License"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Operation" ADD CONSTRAINT "Operation_keyId_fkey" FOREIGN KEY ("keyId") REFERENCES "LicenseKey"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- What schema.prisma cannot say.
CREATE UNIQUE INDEX "LicenseKey_one_current" ON "LicenseKey"("licenseId") WHERE "replacedAt" IS NULL;
CREATE INDEX "Order_unmapped" ON "Order"("accountId") WHERE "unmappedPrices" <> '{}';
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_order_matches_source" CHECK (("source" = 'order') = ("orderId" IS NOT NULL));
ALTER TABLE "Work" ADD CONSTRAINT "Work_due_while_open" CHECK (("status" IN ('pending', 'running')) = ("dueAt" IS NOT NULL));
