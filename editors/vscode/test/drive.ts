// Drives the installed extension in code-server, on the demo capsule. editors/vscode_test.go starts it.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Locator } from 'playwright-core';

const [executablePath, address, folder, settingsPath, screenshot] = process.argv.slice(2);
assert(address && folder && settingsPath, 'usage: drive CHROMIUM ADDRESS FOLDER SETTINGS [SCREENSHOT]');

const timeout = 90_000;
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});
const page = await browser.newPage({ viewport: { width: 1360, height: 560 }, deviceScaleFactor: screenshot ? 1.5 : 1 });
page.setDefaultTimeout(timeout);
await page.route(url => url.hostname !== '127.0.0.1', route => route.abort());

const source = page.locator('.editor-group-container').nth(0);
const ir = page.locator('.editor-group-container').nth(1);
const line = (pane: Locator, text: string | RegExp) => pane.locator('.view-line', { hasText: text }).first();
const toast = (text: string) => page.locator('.notification-toast', { hasText: text }).waitFor();
const status = (label: string) => page.locator(`.statusbar-item[aria-label*="${label}"]`).first().waitFor();

async function quickInput(text: string): Promise<void> {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(text);
}

async function command(title: string): Promise<void> {
  await quickInput(`>${title}`);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
  await page.keyboard.press('Enter');
}

async function goTo(row: number, column: number): Promise<void> {
  await quickInput(`:${row}:${column}`);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: `line ${row}` }).waitFor();
  await page.keyboard.press('Enter');
  await status(`Ln ${row}, Col ${column}`);
}

async function replace(row: number, column: number, length: number, text: string): Promise<void> {
  await goTo(row, column);
  for (let i = 0; i < length; i++) await page.keyboard.press('Shift+ArrowRight');
  await page.keyboard.insertText(text);
}

/** Waits until the line with `text` has the background of a linked line. */
async function awaitLinked(pane: Locator, text: string | RegExp): Promise<void> {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; ) {
    const top = await line(pane, text).evaluate(element => element.style.top);
    const linked = await pane.locator('.view-overlays .cdr').evaluateAll((marks, top) => marks.some(mark =>
      mark.parentElement?.style.top === top && getComputedStyle(mark).backgroundColor.startsWith('rgba(55, 148, 255')), top);
    if (linked) return;
    await sleep(50);
  }
  assert.fail(`never linked: ${String(text)}`);
}

/** Waits for the text that a decoration adds before or after a line. */
async function awaitLabel(label: string): Promise<void> {
  await page.waitForFunction(label => [...document.querySelectorAll('.view-line span')].some(span =>
    ['::before', '::after'].some(side => getComputedStyle(span, side).content.includes(label))), label, { polling: 100 });
}

async function hoverOnLine(): Promise<void> {
  await goTo(8, 21);
  await command('Show or Focus Hover');
  await page.locator('.monaco-hover', { hasText: 'rc, owned' }).waitFor();
}

try {
  await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
  await page.getByRole('treeitem', { name: 'main.sfn' }).click();
  await status('Restricted Mode');
  await status('Errors: 2');
  await status('Show the Sailfin server log');
  await command('Toggle Primary Side Bar Visibility');

  await replace(1, 22, 'string'.length, '*u8');
  await replace(13, 10, 0, ' ![io]');
  await status('No Problems');

  await hoverOnLine();
  await awaitLabel('dropped');
  await page.keyboard.press('Escape');

  // The cost lens opens the IR, and each cursor highlights the other pane.
  await source.locator('.codelens-decoration a', { hasText: 'alloc' }).first().click();
  await line(ir, /define.*greetings/).waitFor();
  await goTo(7, 9);
  await awaitLinked(ir, /icmp.*40/);
  await line(ir, /icmp.*40/).click({ position: { x: 40, y: 5 } });
  await awaitLinked(source, 'line.length');
  await command('Focus First Editor Group');

  if (screenshot) {
    await page.mouse.move(0, 0);
    await hoverOnLine();
    await awaitLabel('moved');
    await page.screenshot({ path: screenshot, animations: 'disabled' });
    await page.keyboard.press('Escape');
  }

  // The view follows edits, and keeps the last good IR while there are errors.
  await replace(7, 26, 2, '77');
  await line(ir, /icmp.*77/).waitFor();
  await replace(7, 26, 2, ' ');
  await awaitLabel('stale');
  await line(ir, /icmp.*77/).waitFor();

  await replace(12, 1, 0, 'test "planted" { }');
  await source.locator('.codelens-decoration a', { hasText: 'Run test' }).click();
  await toast('only in a trusted workspace');

  await writeFile(settingsPath, JSON.stringify({ 'sfnd.serverPath': 'no-such-sfnd' }));
  await toast('was not found as "no-such-sfnd"');
  await status('sfnd: not found');
} catch (error) {
  console.error(await page.locator('body').innerText());
  throw error;
} finally {
  await browser.close();
}
