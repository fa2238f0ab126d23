import type { ReactNode } from 'react';

/**
 * An email is styled by attributes, which the page's security policy forbids in markup but allows a script to set.
 * So they travel under another name, and are put back from here. The frame itself can run no script.
 */
export function EmailPreview({ html }: { html: string }): ReactNode {
  return (
    <iframe
      key={html}
      className="email-preview"
      title="Preview of the email"
      sandbox="allow-same-origin"
      srcDoc={html.replace(/(<[^<>]*) style="/g, '$1 data-style="')}
      onLoad={({ currentTarget: { contentDocument: email } }) => {
        for (const element of email?.querySelectorAll<HTMLElement>('[data-style]') ?? [])
          element.style.cssText = element.dataset.style ?? '';
        email?.addEventListener('click', (event) => event.preventDefault());
      }}
    />
  );
}
