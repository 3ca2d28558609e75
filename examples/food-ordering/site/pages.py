"""The shop's HTML, in two designs. The redesign has other markup throughout, and other words on three buttons."""

from dataclasses import dataclass
from html import escape

from shop import EMAIL, EXTRAS, MENU, SIZES, Dish, Item, Order, Shop, Visitor

DELIVERY = ["As soon as possible", "18:00", "18:30", "19:00", "19:30", "20:00"]


def euros(cents: int) -> str:
    return f"€{cents / 100:.2f}"


def _choices(kind: str, name: str, prices: dict[str, int]) -> str:
    return "".join(
        f'<label><input type="{kind}" name="{name}" value="{label}" {"checked" * (not cents)}> {label}'
        f" <small>{f'+{euros(cents)}' * bool(cents)}</small></label>"
        for label, cents in prices.items()
    )


def _table(items: list[Item], removable: bool = False) -> str:
    remove = '<td><button class="quiet" name="remove" value="{}">Remove</button></td>' * removable
    rows = "".join(
        f"<tr><td><b>{item.dish}</b> <small>{', '.join([item.size, *item.extras])}</small></td>"
        f"<td>× {item.quantity}</td><td>{euros(item.cents)}</td>{remove.format(index)}</tr>"
        for index, item in enumerate(items)
    )
    return f"<table>{rows}<tr><th>Total</th><td></td><th>{euros(sum(item.cents for item in items))}</th></tr></table>"


@dataclass
class Pages:
    shop: Shop
    visitor: Visitor

    def _either(self, first: str, redesigned: str) -> str:
        return redesigned if self.shop.redesigned else first

    def _page(self, title: str, body: str, banner: bool = True) -> str:
        count = sum(item.quantity for item in self.visitor.basket)
        account = f"<small>{EMAIL}</small>" if self.visitor.signed_in else '<a href="/sign-in">Sign in</a>'
        cookies = """<div class="veil" id="cookies"><div role="dialog" aria-label="Cookies"><h2>Cookies</h2>
            <p>We use one cookie, to remember your basket.</p>
            <button>Accept all</button> <button class="quiet">Only necessary</button></div></div>"""
        return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>{title} · Fork &amp; Lantern</title>
            <meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
            <link rel="stylesheet" href="/shop.css"><script src="/shop.js" defer></script>
            <body class="{self._either("first", "redesign")}"><header><a class="brand" href="/">Fork &amp; Lantern</a>
            <nav>{account} <a href="/basket">Basket ({count})</a></nav></header>
            <main><h1>{title}</h1>{body}</main>{cookies * (banner and not self.visitor.asked_about_cookies)}"""

    def menu(self, words: str) -> str:
        return self._page(
            "Menu",
            f"""<form role="search"><input type="search" name="q" aria-label="Search dishes" value="{escape(words)}"
            placeholder="Pizza, curry, salad…"> <button class="quiet">Search</button></form>
            {self._either('<ul id="dishes"></ul>', '<div id="dishes"></div>')}<p id="more">Loading…</p>
            <dialog></dialog>""",
        )

    def card(self, dish: Dish) -> str:
        picture, price = f'<span class="picture" style="--food: {dish.colour}"></span>', euros(dish.cents)
        return self._either(
            f"""<li>{picture}<h2>{dish.name}</h2><p>{dish.about}</p>
            <footer>{price} <button data-dish="{MENU.index(dish)}">Add</button></footer></li>""",
            f"""<div class="x7Kq2">{picture}<div><b>{dish.name}</b><p>{dish.about}</p></div>
            <span>{price}</span><div class="button" data-dish="{MENU.index(dish)}">Choose</div></div>""",
        )

    def options(self, dish: Dish) -> str:
        return f"""<form><h2>{dish.name}</h2><p>{dish.about}</p>
            <input type="hidden" name="dish" value="{MENU.index(dish)}">
            <fieldset><legend>Size</legend>{_choices("radio", "size", SIZES)}</fieldset>
            <fieldset><legend>Extras</legend>{_choices("checkbox", "extra", EXTRAS)}</fieldset>
            <label>Quantity <input type="number" name="quantity" value="1" min="1" max="20" required></label>
            <button>{self._either("Add to basket", "Add to my order")}</button>
            <button class="quiet" formmethod="dialog" formnovalidate>Cancel</button></form>"""

    def basket(self) -> str:
        if not self.visitor.basket:
            return self._page("Your basket", '<p>Your basket is empty. <a href="/">See the menu</a></p>')
        return self._page(
            "Your basket",
            f"""<form class="panel" method="post">{_table(self.visitor.basket, removable=True)}
            <a class="button" href="/checkout">{self._either("Go to checkout", "Continue")}</a></form>""",
        )

    def sign_in(self, failed: bool = False) -> str:
        return self._page(
            "Sign in",
            f"""<form class="panel" method="post">{'<p role="alert">Wrong email or password.</p>' * failed}
            <label>Email <input type="email" name="email" required></label>
            <label>Password <input type="password" name="password" required></label><button>Sign in</button></form>""",
        )

    def checkout(self) -> str:
        times = "".join(f"<option>{time}</option>" for time in DELIVERY)
        return self._page(
            "Checkout",
            f"""<form class="panel" method="post">{_table(self.visitor.basket)}
            <label>Delivery address <input name="address" required></label>
            <label>Delivery time <select name="delivery">{times}</select></label>
            <p>We charge your saved card, which ends in 4242.</p>
            <button>Pay {euros(self.visitor.cents)}</button></form>""",
        )

    def order(self, order: Order) -> str:
        return self._page(
            "Thank you",
            f"""<div class="panel"><p>Order number: <b>{order.number}</b></p>{_table(order.items)}
            <p>Delivery to {escape(order.address)}: {escape(order.delivery)}</p></div>""",
        )

    def kitchen(self) -> str:
        orders = "".join(f"<h2>{order.number}</h2>{_table(order.items)}" for order in reversed(self.shop.orders))
        switch = f"""<form method="post"><button name="redesigned" value="{self._either("1", "0")}">
            Switch to the {self._either("redesign", "first design")}</button></form>"""
        return self._page("Kitchen", f'<div class="panel">{switch}{orders or "<p>No orders yet.</p>"}</div>', False)

    def missing(self) -> str:
        return self._page("Not found", '<p><a href="/">See the menu</a></p>')
