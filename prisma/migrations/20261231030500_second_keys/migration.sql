-- A subscriber who has a key from here can have an imported one beside it. Only one is ever ours to mail.
DROP INDEX "LicenseKey_one_current";
CREATE UNIQUE INDEX "LicenseKey_one_current" ON "LicenseKey"("licenseId") WHERE "replacedAt" IS NULL AND NOT "handedOver";
