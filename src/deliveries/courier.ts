import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Keys } from '../keys/keys.js';
import { renewUrl } from '../keys/reference.js';
import { Config } from '../platform/config/config.js';
import { Database, type LicenseKey, type Product } from '../platform/database/database.js';
import { Log } from '../platform/log.js';
import { Metrics } from '../platform/metrics.js';
import { errorText } from '../platform/text.js';
import { Workers } from '../platform/work/workers.js';
import { Deliveries } from './deliveries.js';
import { MAIL_CONCURRENCY, Mailer } from './mailer.js';
import type { MessageKind } from './messages.js';
import { stillWanted, WANTED_FACTS, type WantedFacts } from './still-wanted.js';
import { render } from './templates.js';

interface Item {
  license: WantedFacts & { product: Product };
  key: LicenseKey | null;
  values: { summary?: string; renews?: boolean };
}

const productList = new Intl.ListFormat('en-GB');
const PRODUCTS_NAMED = 3;

/** Sends one delivery. Keys are decrypted here, and exist in the clear only in the message. */
@Injectable()
export class Courier implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly deliveries: Deliveries,
    private readonly mailer: Mailer,
    private readonly keys: Keys,
    private readonly workers: Workers,
    private readonly config: Config,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    // With no SMTP server nothing is attempted, so the mail waits without using up its retries.
    if (!this.mailer.configured) return;
    this.workers.handle('deliver', {
      concurrency: MAIL_CONCURRENCY,
      run: ({ subjectId }) => this.deliver(subjectId),
    });
  }

  private async deliver(id: string): Promise<undefined> {
    const delivery = await this.database.delivery.findUniqueOrThrow({ where: { id } });
    if (delivery.status !== 'pending' || !delivery.to) return;
    const asked = await this.itemsOf(id);
    const items = asked.filter((item) => stillWanted(delivery, item.license, item.key));
    if (asked.length > 0 && items.length === 0) {
      await this.deliveries.note(this.database, id, {
        status: 'skipped',
        answer: 'The license or a setting changed before this was sent.',
      });
      return;
    }

    const content = await render(delivery.kind as MessageKind, {
      ...(delivery.values as object),
      name: delivery.toName,
      products: productsOf(items),
      licenses: await Promise.all(items.map((item) => this.describe(item))),
    });
    const messageId = delivery.messageId ?? this.mailer.messageId(id);
    const to = { name: delivery.toName ?? '', address: delivery.to };
    const result = await this.mailer.send({ ...content, to, messageId }).catch(async (error: unknown) => {
      await this.deliveries.note(this.database, id, { messageId, answer: errorText(error) });
      throw error;
    });

    const keyIds = items.flatMap(({ key }) => (key ? [key.id] : []));
    await this.database.transaction(async (tx) => {
      await this.deliveries.note(tx, id, { ...result, messageId });
      if (result.status === 'sent') await this.keys.markSent(tx, keyIds);
    });
    this.metrics.emails.inc({ status: result.status });
    this.log.info(`email ${result.status}`, {
      deliveryId: id,
      kind: delivery.kind,
      orderId: items[0]?.license.orderId,
    });
  }

  private async itemsOf(deliveryId: string): Promise<Item[]> {
    const operations = await this.database.operation.findMany({
      where: { deliveryId },
      include: { license: { include: { product: true, ...WANTED_FACTS } }, licenseKey: true },
      orderBy: { licenseId: 'asc' },
    });
    // Two operations can ask for one license's key at once, and the buyer needs it only once.
    return operations.flatMap(({ license, licenseKey: key, values }, index) =>
      license && license.id !== operations[index - 1]?.licenseId
        ? [{ license, key, values: values as Item['values'] }]
        : [],
    );
  }

  private async describe({ license, key, values }: Item): Promise<object> {
    const onSale = { productId: license.productId, archivedAt: null, checkoutUrl: { not: null } };
    const offered = values.renews === true && (await this.database.plan.count({ where: onSale })) > 0;
    return {
      ...values,
      product: license.product.name,
      key: key && this.keys.reveal(key),
      renewUrl:
        offered &&
        renewUrl(this.config.publicUrl, (key ?? (await this.keys.current(this.database, license.id))).hash),
    };
  }
}

/** Short enough for a subject, though a cart can hold a hundred products. */
function productsOf(items: Item[]): string {
  const names = [...new Set(items.map(({ license }) => license.product.name))];
  if (names.length <= PRODUCTS_NAMED) return productList.format(names);
  const named = names.slice(0, PRODUCTS_NAMED - 1);
  return productList.format([...named, `${names.length - named.length} more`]);
}
