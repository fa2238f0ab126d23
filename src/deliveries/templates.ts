import { Liquid } from 'liquidjs';
import type { MessageKind } from './messages.js';

export interface Rendered {
  subject: string;
  text: string;
  html: string;
}

/** A paragraph is written once for both parts of the email, unless its layout differs. */
type Paragraph = string | { text: string; html: string };

const GREETING = 'Hello{% if name %} {{ name }}{% endif %},';

const KEYS = {
  text: `{% for license in licenses %}{{ license.product }} ({{ license.summary }})
{{ license.key }}{% unless forloop.last %}

{% endunless %}{% endfor %}`,
  html: `{% for license in licenses %}
<div style="margin:16px 0;padding:12px;border:1px solid #d0d5dd;border-radius:8px">
<div><strong>{{ license.product }}</strong> ({{ license.summary }})</div>
<div style="margin-top:8px;font:600 15px ui-monospace,Menlo,Consolas,monospace;user-select:all">{{ license.key }}</div>
</div>{% endfor %}`,
};

const RENEWALS = {
  text: `{% for license in licenses %}{% if license.renewUrl %}To buy or renew {{ license.product }} and keep this key: {{ license.renewUrl }}
{% endif %}{% endfor %}`,
  html: `{% for license in licenses %}{% if license.renewUrl %}
<p><a href="{{ license.renewUrl }}">Buy or renew {{ license.product }}</a> and keep this key.</p>{% endif %}{% endfor %}`,
};

const FINDINGS = {
  text: `{% for group in groups %}{{ group.title | capitalize }}
{% for cause in group.causes %}- {{ cause }}
{% endfor %}{% if group.more > 0 %}- and {{ group.more }} more
{% endif %}What to do: {{ group.remedies | join: " " }}{% unless forloop.last %}

{% endunless %}{% endfor %}`,
  html: `{% for group in groups %}<h3>{{ group.title | capitalize }}</h3>
<ul>{% for cause in group.causes %}<li>{{ cause }}</li>{% endfor %}{% if group.more > 0 %}<li>and {{ group.more }} more</li>{% endif %}</ul>
<p><strong>What to do:</strong> {{ group.remedies | join: " " }}</p>{% endfor %}`,
};

const TEMPLATES: Record<MessageKind, { subject: string; paragraphs: Paragraph[] }> = {
  key: {
    subject: 'Your {{ products }} license key{% if licenses.size > 1 %}s{% endif %}',
    paragraphs: [
      GREETING,
      '{% if licenses.size > 1 %}Here are your license keys.{% else %}Here is your license key.{% endif %}',
      KEYS,
      'Paste {% if licenses.size > 1 %}each key into its{% else %}the key into the{% endif %} app when it asks for one, and keep this email: you will need the key again on a new machine.',
      RENEWALS,
      'If anything does not work, reply to this email.',
    ],
  },
  payment_problem: {
    subject: 'A payment for {{ products }} is overdue',
    paragraphs: [
      GREETING,
      'We have not received your latest payment for {{ products }}.' +
        '{% if until %} Your license keeps working until {{ until | date: "%-d %B %Y", 0 }}.{% endif %}',
      'Please update your payment method or pay the open invoice. Your key stays the same.',
    ],
  },
  access_ended: {
    subject: 'Your access to {{ products }} has ended',
    paragraphs: [
      GREETING,
      '{% if fallbackUntil %}{{ reason }} You can go on using the versions of {{ products }} released up to {{ fallbackUntil | date: "%-d %B %Y", 0 }}.' +
        '{% else %}Your license for {{ products }} no longer works. {{ reason }}{% endif %}',
      RENEWALS,
      'If this is a mistake, reply to this email.',
    ],
  },
  findings: {
    subject: 'Keyonce: {{ count }} new finding{% if count > 1 %}s{% endif %}',
    paragraphs: [FINDINGS, 'Run keyonce findings to see all that are open.'],
  },
};

const plain = new Liquid({ cache: true, locale: 'en-US' });
const escaping = new Liquid({ cache: true, locale: 'en-US', outputEscape: 'escape' });

export async function render(kind: MessageKind, values: object): Promise<Rendered> {
  const { subject, paragraphs } = TEMPLATES[kind];
  const text = paragraphs
    .map((paragraph) => (typeof paragraph === 'string' ? paragraph : paragraph.text))
    .join('\n\n');
  const body = paragraphs
    .map((paragraph) => (typeof paragraph === 'string' ? `<p>${paragraph}</p>` : paragraph.html))
    .join('\n');
  // Webmail drops the styles of <body>. The sizes keep a key on one line on a phone.
  const html = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"></head>
<body style="margin:0">
<div style="max-width:560px;margin:0 auto;padding:8px 12px;font:16px/1.5 system-ui,sans-serif;overflow-wrap:break-word">
${body}
</div></body></html>`;
  return {
    subject: (await plain.parseAndRender(subject, values)) as string,
    // A paragraph that came out empty leaves no gap.
    text: ((await plain.parseAndRender(`${text}\n`, values)) as string).replace(/\n{3,}/g, '\n\n'),
    html: (await escaping.parseAndRender(html, values)) as string,
  };
}
