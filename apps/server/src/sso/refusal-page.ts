const asHtml = (text: string) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The browser is between the provider and the web app, so this is a page of its own. */
export const refusalPage = (message: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not signed in · Scorecast</title>
<main style="max-width: 26rem; margin: 18dvh auto 0; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere">
  <h1 style="font-size: 1.25rem">You were not signed in</h1>
  <p role="alert">${asHtml(message)}</p>
  <p><a href="/">Back to Scorecast</a> · <a href="/api/sso/start?afresh">Use another account</a></p>
</main>
</html>`;
