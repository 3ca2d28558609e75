"""How much of what a MiniWoB++ task needs is in the cleaned view, and how large that view is.

python -m benchmarks.page_views FOLDER, where FOLDER has the `miniwob` package.
docs/browsing-measures.md has the method.
"""

import argparse
import asyncio
import random
import threading
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from django.conf import settings

from flows.services.browser import scripts
from flows.services.browser.chromium import Chromium
from flows.services.browser.locators import matches
from flows.services.browser.tab import Tab

CLICKS = 3
NEEDED = Path(__file__).with_suffix(".js").read_text()
START = "(seed) => { Math.seedrandom(seed); core.EPISODE_MAX_TIME = 1e8; core.startEpisodeReal(); }"
COMPARE = """({ sources, elements, json }, listed) => {
  const { items } = JSON.parse(json);
  const shown = (all) => all.filter((_, index) => items[index].kind === "control").filter((_, index) => listed[index]);
  const [numbered, clicked] = [shown(sources), shown(elements)];
  const unlisted = needed.filter((each) => !numbered.includes(each) && !clicked.includes(each));
  const standsIn = (each) => numbered.some((one) =>
    each.contains(one) || each.control === one || one.matches("a, button") && one.contains(each));
  const body = document.body.cloneNode(true);
  for (const each of body.querySelectorAll("script, style")) each.remove();
  return {
    needed: needed.length,
    unlisted: unlisted.length,
    missed: unlisted.filter((each) => !standsIn(each)).map((each) => each.cloneNode().outerHTML.slice(0, 120)),
    extra: numbered.filter((each) => !needed.includes(each)).length,
    html: document.documentElement.outerHTML.length,
    body: body.outerHTML.length,
  };
}"""
MIDDLE = """(share) => {
  const leaves = needed.filter((each) => !needed.some((other) => other !== each && each.contains(other)));
  const element = leaves.filter((each) => !each.matches("select"))[Math.floor(share * leaves.length)];
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


@dataclass
class Screen:
    needed: int
    unlisted: int
    """Needed, and without a number of its own."""
    missed: list[str]
    """Unlisted, and nothing that has a number stands in for it."""
    extra: int
    html: int
    body: int
    view: int
    numbered: int
    found_again: int


async def measure_screen(tab: Tab) -> Screen:
    debugger = await tab.page.context.new_cdp_session(tab.page)
    view = await tab.view()
    await debugger.send("Runtime.evaluate", {"expression": NEEDED, "includeCommandLineAPI": True})
    await debugger.detach()
    listed = [f"[{element.number}]" in view.outline for element in view.elements]
    counts = await (await tab.page.evaluate_handle(scripts.READ)).evaluate(COMPARE, listed)
    found_again = sum(matches(element.locator, view.elements) == [element] for element in view.elements)
    return Screen(**counts, view=len(str(view)), numbered=len(listed), found_again=found_again)


async def measure_episode(tab: Tab, url: str, seed: int) -> list[Screen]:
    """The first screen, and those that a few random clicks on needed elements lead to."""
    chance = random.Random(f"{url.rpartition('/')[2]} {seed}")
    await tab.page.goto(url)
    await tab.page.evaluate(START, seed)
    await tab.wait(0)
    screens = [await measure_screen(tab)]
    while len(screens) <= CLICKS and (point := await tab.page.evaluate(MIDDLE, chance.random())):
        await tab.page.mouse.click(*point)
        await tab.wait(0)
        if await tab.page.evaluate("WOB_DONE_GLOBAL"):
            break
        screens.append(await measure_screen(tab))
    return screens


async def measure(host: str, tasks: list[str], seeds: list[int]) -> dict[str, list[Screen]]:
    chromium, results, waiting = Chromium(), {}, iter(tasks)

    async def work() -> None:
        tab = await chromium.new_tab([host])
        for task in waiting:
            url = f"http://{host}/miniwob/{task}.html"
            results[task] = [screen for seed in seeds for screen in await measure_episode(tab, url, seed)]
        await tab.close()

    try:
        await asyncio.gather(work(), work(), work())
    finally:
        await chromium.close()
    return dict(sorted(results.items()))


def report(results: dict[str, list[Screen]]) -> None:
    screens = [screen for each in results.values() for screen in each]

    def tasks_where(holds) -> str:
        count = sum(all(map(holds, each)) for each in results.values())
        return f"{count} of {len(results)} ({count / len(results):.1%})"

    def total(name: str) -> int:
        return sum(getattr(screen, name) for screen in screens)

    for task, each in results.items():
        if missed := sorted({tag for screen in each for tag in screen.missed}):
            print(f"{task} misses {len(missed)}, such as {missed[0]}")
        if not any(screen.needed for screen in each):
            print(f"{task} has nothing that counts as needed")
    print(f"\n{len(screens)} screens, with {total('needed')} needed elements and {total('numbered')} numbered ones")
    print("Tasks with every needed control exposed:", tasks_where(lambda screen: not screen.missed))
    print("  and with no stand-ins:", tasks_where(lambda screen: not screen.unlisted))
    print(f"Numbered but not needed: {total('extra') / total('numbered'):.1%}")
    print(f"Numbered elements that their locator singles out: {total('found_again') / total('numbered'):.1%}")
    print(f"Median view: {median(screen.view for screen in screens):.0f} characters")
    for name, words in [("html", "the document"), ("body", "its body without scripts and styles")]:
        middle = median(screen.view / getattr(screen, name) for screen in screens)
        print(f"View against {words}: {total('view') / total(name):.1%} in all, {middle:.1%} at the median")


class QuietFiles(SimpleHTTPRequestHandler):
    extensions_map = {".html": "text/html; charset=utf-8"}

    def log_message(self, *args: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12])
    parser.add_argument("--tasks", nargs="+", help="all by default")
    given = parser.parse_args()
    pages = given.folder / "miniwob/html"
    tasks = given.tasks or sorted(page.stem for page in pages.glob("miniwob/*.html"))
    if not tasks:
        parser.error(f"No tasks there. Run: pip install --no-deps --target {given.folder} miniwob==1.1.0")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=pages)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        settings.configure(ALLOW_HOSTS={host}, CHROMIUM=None)
        report(asyncio.run(measure(host, tasks, given.seeds)))


if __name__ == "__main__":
    main()
