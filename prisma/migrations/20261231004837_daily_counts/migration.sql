-- DropIndex
DROP INDEX "Delivery_accountId_id_idx";

-- CreateIndex
CREATE INDEX "Delivery_accountId_createdAt_status_idx" ON "Delivery"("accountId", "createdAt", "status");

-- CreateIndex
CREATE INDEX "License_accountId_createdAt_idx" ON "License"("accountId", "createdAt");
