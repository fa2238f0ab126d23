-- AlterTable
ALTER TABLE "Account" ADD COLUMN     "eventRetentionDays" INTEGER;

-- AlterTable
ALTER TABLE "Order" ADD COLUMN     "unsettledSince" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Sync" ADD COLUMN     "changed" INTEGER NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "Reconciliation" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "connectionId" TEXT NOT NULL,
    "dryRun" BOOLEAN NOT NULL,
    "trigger" TEXT NOT NULL,
    "keyHash" TEXT,
    "since" TIMESTAMPTZ(3),
    "cursor" TEXT,
    "checked" JSONB NOT NULL DEFAULT '{}',
    "requests" INTEGER NOT NULL DEFAULT 0,
    "nextSyncAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "startedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Reconciliation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Difference" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "reconciliationId" TEXT NOT NULL,
    "providerOrderId" TEXT NOT NULL,
    "orderId" TEXT,
    "reason" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Difference_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WebhookTally" (
    "accountId" TEXT NOT NULL,
    "from" TIMESTAMPTZ(3) NOT NULL,
    "accepted" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,

    CONSTRAINT "WebhookTally_pkey" PRIMARY KEY ("accountId","from")
);

-- CreateTable
CREATE TABLE "SeenFinding" (
    "accountId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "mailed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "SeenFinding_pkey" PRIMARY KEY ("accountId","id")
);

-- CreateIndex
CREATE INDEX "Reconciliation_accountId_id_idx" ON "Reconciliation"("accountId", "id");

-- CreateIndex
CREATE INDEX "Reconciliation_connectionId_finishedAt_idx" ON "Reconciliation"("connectionId", "finishedAt");

-- CreateIndex
CREATE INDEX "Difference_orderId_idx" ON "Difference"("orderId");

-- CreateIndex
CREATE UNIQUE INDEX "Difference_reconciliationId_providerOrderId_key" ON "Difference"("reconciliationId", "providerOrderId");

-- CreateIndex
CREATE INDEX "Order_unsettledSince_idx" ON "Order"("unsettledSince");

-- AddForeignKey
ALTER TABLE "Reconciliation" ADD CONSTRAINT "Reconciliation_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Reconciliation" ADD CONSTRAINT "Reconciliation_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Connection"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Difference" ADD CONSTRAINT "Difference_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Difference" ADD CONSTRAINT "Difference_reconciliationId_fkey" FOREIGN KEY ("reconciliationId") REFERENCES "Reconciliation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WebhookTally" ADD CONSTRAINT "WebhookTally_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SeenFinding" ADD CONSTRAINT "SeenFinding_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What schema.prisma cannot say.
CREATE INDEX "Delivery_refused" ON "Delivery"("accountId") WHERE "status" = 'refused';
