import asyncio
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont
from playwright.async_api import Page

from flows.services.browser.view import Element

_QUALITY = 60
_INK = "#c2185b"


async def capture(page: Page, secrets: list[str], numbered: list[Element]) -> bytes:
    """Fields that hold a secret show dots already. Text that repeats one is painted over."""
    echoes = [frame.get_by_text(secret) for secret in secrets if len(secret) > 3 for frame in page.frames if frame.url]
    picture = await page.screenshot(type="jpeg", quality=_QUALITY, mask=echoes, mask_color="#444", caret="initial")
    return await asyncio.to_thread(_with_numbers, picture, numbered) if numbered else picture


def _with_numbers(picture: bytes, elements: list[Element]) -> bytes:
    image, output = Image.open(BytesIO(picture)), BytesIO()
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    for element in elements:
        left, top, width, height = element.box
        if top + height > 0 and top < image.height:
            corner, number = (left + 2, max(top - 14, 0)), str(element.number)
            pen.rectangle((left, top, left + width, top + height), outline=_INK)
            x0, y0, x1, y1 = pen.textbbox(corner, number, font)
            pen.rectangle((x0 - 2, y0 - 2, x1 + 2, y1 + 2), fill=_INK)
            pen.text(corner, number, "white", font)
    image.save(output, "JPEG", quality=_QUALITY)
    return output.getvalue()
