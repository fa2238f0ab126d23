export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Some browsers read the file only once the person has chosen where to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
