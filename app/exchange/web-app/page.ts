import { drawIcon } from './icon';

const iconSides = [192, 512];
const [background, panel] = ['#131417', '#191b1f'];
const policy =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";

const escapeHtml = (text: string) => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

const indexPage = (title: string) => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta name="color-scheme" content="dark light" />
    <title>${escapeHtml(title)}</title>
    <link rel="manifest" href="manifest.json" crossorigin="use-credentials" />
    <link rel="icon" href="icon-192.png" />
    <link rel="apple-touch-icon" href="icon-192.png" />
    <link rel="stylesheet" href="assets/style.css" />
    <script type="module" src="app.js"></script>
  </head>
  <body>
    <p class="empty unstarted">
      Loading… If this page was opened as a file, it cannot start: put its folder on a web host, or
      serve it from localhost.
    </p>
  </body>
</html>
`;

const webManifest = (title: string) => ({
  name: title,
  start_url: './',
  scope: './',
  display: 'standalone',
  background_color: background,
  theme_color: panel,
  icons: iconSides.flatMap((side) =>
    ['any', 'maskable'].map((purpose) => ({
      src: `icon-${side}.png`,
      sizes: `${side}x${side}`,
      type: 'image/png',
      purpose,
    })),
  ),
});

/** An exported app's page, manifest and icons. Every address in them is relative. */
export const pageFiles = (title: string) => [
  ['index.html', indexPage(title)] as const,
  ['manifest.json', JSON.stringify(webManifest(title), null, 2)] as const,
  ...iconSides.map((side) => [`icon-${side}.png`, drawIcon(title, side)] as const),
];
