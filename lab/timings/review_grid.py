"""Scrolls the page's review grid of 900 samples from top to bottom in Chromium, and times each frame.

Run it from the root: python -m lab.timings.review_grid
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from foundry.reference import GB2312
from tests.api.kit import User, serve, zipped
from tests.web.kit import DESKTOP, PHONE, Visitor, chromium

SAMPLES = 900
SCROLL = """async () => {
    const frames = [];
    while (scrollY + innerHeight < document.documentElement.scrollHeight - 1) {
        scrollBy(0, 40);
        frames.push(await new Promise(requestAnimationFrame));
    }
    return frames;
}"""


def main_thread_ms(visitor: Visitor) -> float:
    metrics = visitor.devtools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime") * 1000


def measure(name: str, visitor: Visitor) -> None:
    visitor.devtools.send("Performance.enable")
    start = main_thread_ms(visitor)
    visitor.go("review")
    visitor.page.locator(".tile img[src]").first.wait_for(timeout=0)
    opened = main_thread_ms(visitor)
    gaps = np.diff(visitor.page.evaluate(SCROLL))
    print(
        f"{name}: opens in {opened - start:.0f} ms of the main thread's CPU, and scrolls in "
        f"{(main_thread_ms(visitor) - opened) / len(gaps):.1f} ms a frame. "
        f"Between {len(gaps)} frames: median {np.median(gaps):.0f} ms, p95 {np.percentile(gaps, 95):.0f} ms."
    )
    visitor.context.close()


def main() -> None:
    with TemporaryDirectory() as folder, chromium() as browser:
        server = serve(Path(folder) / "data", {})
        try:
            user = User(server.client)
            user.upload(("hand.zip", zipped(GB2312[:SAMPLES])))
            for name, device in {"1440 px": DESKTOP, "390 px": PHONE}.items():
                measure(name, Visitor(browser, server, device).open_hand(user))
        finally:
            server.stop()


if __name__ == "__main__":
    main()
