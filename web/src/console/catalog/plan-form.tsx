import { Checkbox, Input, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { answerOf, api, byId, type Schemas } from '../../api/client';
import { Empty } from '../../parts/layout';
import { Loaded } from '../../parts/loaded';
import type { Question } from '../../parts/questions';
import { useConnections } from '../connections/providers';
import { usePrices } from './catalog';
import { checkPreviewed, MappingPreview } from './map-price';

type Plan = Schemas['Plan'];

const SHOWN_UNFILTERED = 12;

const NUMBERS = {
  seats: ['Seats', 'Machines for each unit bought', 'No limit'],
  durationDays: ['Lasts (days)', 'For a one-time purchase', 'For ever'],
  updatesDays: ['Updates (days)', 'Covers versions released in this time', 'All versions'],
  trialDays: ['Trial (days)', 'Started in the app, with no card', 'No trial'],
  graceDays: ['Grace (days)', 'Works this long after a failed renewal', '14'],
  offlineDays: ['Offline limit (days)', 'Works this long without a connection', 'The default'],
  leaseSeconds: [
    'Floating seats (seconds)',
    'A quiet machine loses its seat after this',
    'Seats do not float',
  ],
} as const;

export function planQuestion(productId: string, plan?: Plan): Question {
  return {
    title: plan ? 'Edit plan' : 'Add plan',
    submit: 'Save plan',
    done: 'The plan is saved.',
    wide: true,
    fields: <PlanFields productId={productId} plan={plan} />,
    run: (entries) => {
      const prices = entries.all('price');
      if (prices.some((price) => !plan?.prices.includes(price))) checkPreviewed(entries);
      const body = {
        ...Object.fromEntries(Object.keys(NUMBERS).map((term) => [term, entries.number(term)])),
        graceDays: entries.number('graceDays') ?? 14,
        name: entries.text('name'),
        prices,
        checkoutUrl: entries.text('checkoutUrl') || null,
        entitlements: entries
          .text('entitlements')
          .split(/[\s,]+/)
          .filter(Boolean),
        fallback: entries.checked('fallback'),
        renewal: entries.checked('renewal'),
      };
      return answerOf(
        plan
          ? api.PATCH('/v1/plans/{id}', {
              ...byId(plan.id),
              body: { ...body, applyToPastSales: entries.checked('applyToPastSales') },
            })
          : api.POST('/v1/plans', { body: { ...body, productId } }),
      );
    },
  };
}

function PlanFields({ productId, plan }: { productId: string; plan?: Plan }): ReactNode {
  const numbers = Object.entries(NUMBERS).map(([term, [label, description, placeholder]]) => (
    <TextInput
      key={term}
      name={term}
      type="number"
      min={term === 'graceDays' ? 0 : 1}
      {...{ label, description, placeholder }}
      defaultValue={plan?.[term as keyof typeof NUMBERS] ?? ''}
    />
  ));
  return (
    <>
      <TextInput
        name="name"
        label="Name"
        placeholder="Pro"
        defaultValue={plan?.name}
        required
        data-autofocus
      />
      <PriceChoice productId={productId} saved={plan?.prices ?? []} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        {numbers.slice(0, 4)}
      </SimpleGrid>
      <details>
        <summary>More terms</summary>
        <Stack gap="sm" mt="sm">
          <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
            {numbers.slice(4)}
            <TextInput
              name="entitlements"
              label="Features"
              description="Names that the app unlocks"
              placeholder="export, sync"
              defaultValue={plan?.entitlements.join(', ')}
            />
          </SimpleGrid>
          <TextInput
            name="checkoutUrl"
            type="url"
            label="Checkout link"
            description="Where “Renew” leads, such as a Payment Link"
            defaultValue={plan?.checkoutUrl ?? ''}
          />
          <Checkbox
            name="fallback"
            label="A lapsed subscription keeps the versions that it paid for"
            defaultChecked={plan?.fallback}
          />
          <Checkbox
            name="renewal"
            label="This is a renewal: it adds time to the buyer’s license, and issues none"
            defaultChecked={plan?.renewal}
          />
        </Stack>
      </details>
      {plan && <Checkbox name="applyToPastSales" label="Apply these terms to past sales too" />}
    </>
  );
}

function PriceChoice({ productId, saved }: { productId: string; saved: string[] }): ReactNode {
  const prices = usePrices();
  const [chosen, setChosen] = useState(saved);
  const [filter, setFilter] = useState('');
  const [skus, setSkus] = useState('');
  const [settledSkus] = useDebouncedValue(skus, 300);
  const providers = new Set(useConnections().data?.map(({ provider }) => provider));
  const typed = skus
    .split(',')
    .flatMap((sku) => (sku.trim() ? `sku:${sku.trim().replace(/^sku:/, '')}` : []));
  const added = [...chosen, ...typed].filter((price) => !saved.includes(price));
  // A chosen one stays in sight, and so in the form.
  const shown = (prices.data ?? []).filter(
    ({ id, description }) => chosen.includes(id) || description.toLowerCase().includes(filter.toLowerCase()),
  );
  const whose = (id: string): string =>
    providers.size < 2 ? '' : id.startsWith('gid://shopify/') ? 'Shopify: ' : 'Stripe: ';
  const box = (id: string, label: string): ReactNode => (
    <Checkbox
      key={id}
      name="price"
      value={id}
      label={label}
      checked={chosen.includes(id)}
      onChange={({ target }) =>
        setChosen(target.checked ? [...chosen, id] : chosen.filter((price) => price !== id))
      }
    />
  );
  return (
    <>
      <Stack gap="xs" role="group" aria-labelledby="price-choice">
        <Input.Label id="price-choice" labelElement="div">
          Prices that buy it
        </Input.Label>
        {(prices.data?.length ?? 0) > SHOWN_UNFILTERED && (
          <TextInput
            aria-label="Filter the prices"
            placeholder="Filter"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
        )}
        <Loaded query={prices}>
          {(listed) =>
            listed.length > 0 ? (
              shown.map(({ id, description }) => box(id, whose(id) + description))
            ) : (
              <Empty>Nothing is on sale yet. Create a price in Stripe, or a product in Shopify.</Empty>
            )
          }
        </Loaded>
        {/* A provider may be down, or no longer list a price that old subscribers still pay. Saving must not drop those. */}
        {saved
          .filter((price) => !prices.data?.some(({ id }) => id === price))
          .map((price) => box(price, price))}
      </Stack>
      {providers.has('shopify') && (
        <TextInput
          label="Shopify SKUs"
          description="Any variant with one of these buys it too. Put commas between them."
          value={skus}
          onChange={({ target }) => setSkus(target.value)}
        />
      )}
      {[...new Set(typed)].map((price) => (
        <input key={price} type="hidden" name="price" value={price} />
      ))}
      {added.length > 0 && skus === settledSkus && <MappingPreview productId={productId} prices={added} />}
    </>
  );
}
