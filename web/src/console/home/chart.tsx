import { Group, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { Empty, Panel } from '../../parts/layout';

type Day = Schemas['Overview']['days'][number];
type Series = [count: Exclude<keyof Day, 'day'>, label: string];

const SHORT_DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const dateOf = (day?: Day): string => (day ? SHORT_DAY.format(new Date(day.day)) : '');

/** Failures are striped as well as red, and every number is in the table too. */
export function Chart({
  title,
  days,
  good,
  bad,
}: {
  title: string;
  days: Day[];
  good: Series;
  bad?: Series;
}): ReactNode {
  const series = (bad ? [good, bad] : [good]).map(([count, label], place) => ({
    count,
    label,
    fill: place ? 'striped' : 'solid',
  }));
  const totalOf = (day: Day): number => series.reduce((sum, { count }) => sum + day[count], 0);
  const most = Math.max(...days.map(totalOf));
  return (
    <Panel title={title}>
      {most === 0 ? (
        <Empty>None in the last {days.length} days.</Empty>
      ) : (
        <>
          <Group gap="md">
            {series.map(({ count, label, fill }) => (
              <Text key={count} size="sm">
                <span className={`swatch ${fill}`} />
                <Text span size="xl" fw={650}>
                  {days.reduce((sum, day) => sum + day[count], 0).toLocaleString()}
                </Text>{' '}
                {label}
              </Text>
            ))}
          </Group>
          <div>
            <div
              className="bars"
              role="img"
              aria-label={`${title} for each of the last ${days.length} days. The most in a day is ${most}.`}
            >
              {days.map((day) => (
                <div
                  key={day.day}
                  title={`${dateOf(day)}: ${series.map(({ count, label }) => `${day[count]} ${label}`).join(', ')}`}
                >
                  {series.map(
                    ({ count, fill }) =>
                      day[count] > 0 && (
                        <div
                          key={count}
                          className={fill}
                          style={{ height: `${(100 * day[count]) / most}%`, minHeight: 3 }}
                        />
                      ),
                  )}
                </div>
              ))}
            </div>
            <Group justify="space-between" c="dimmed" fz="xs" mt={4}>
              <span>{dateOf(days[0])}</span>
              <span>Peak {most.toLocaleString()} a day</span>
              <span>{dateOf(days.at(-1))}</span>
            </Group>
          </div>
          <details>
            <summary>Show the numbers</summary>
            <Table
              data={{
                head: ['Day (UTC)', ...series.map(({ label }) => label)],
                body: days
                  .filter(totalOf)
                  .toReversed()
                  .map((day) => [dateOf(day), ...series.map(({ count }) => day[count])]),
              }}
            />
          </details>
        </>
      )}
    </Panel>
  );
}
