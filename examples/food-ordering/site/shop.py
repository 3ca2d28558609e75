"""An invented takeaway: its menu, its visitors and its orders. Nothing is stored."""

from dataclasses import dataclass, field

EMAIL, PASSWORD = "guest@example.com", "olive-tree-42"
SIZES = {"Regular": 0, "Large": 300}
EXTRAS = {"Extra cheese": 150, "Chilli oil": 50, "Garlic dip": 100}


@dataclass(frozen=True)
class Dish:
    colour: str
    name: str
    about: str
    cents: int


MENU = [
    Dish("#d9532c", "Margherita", "Pizza with tomato, mozzarella and basil", 900),
    Dish("#e0a84a", "Pad Thai", "Rice noodles, tamarind, peanuts and lime", 1150),
    Dish("#d98324", "Chicken Korma", "A mild curry with almonds and rice", 1250),
    Dish("#9c5a2e", "Classic Burger", "Beef, cheddar, pickles and onion", 1100),
    Dish("#6fa24a", "Greek Salad", "Feta, olives, cucumber and tomato", 850),
    Dish("#c9a15c", "Falafel Wrap", "With hummus and pickled cabbage", 800),
    Dish("#d9532c", "Diavola", "Pizza with hot salami and chilli", 1100),
    Dish("#e0a84a", "Miso Ramen", "Noodles, egg and spring onion in broth", 1300),
    Dish("#e3b23c", "Fish Tacos", "Cod, slaw and chipotle cream", 1200),
    Dish("#c8452f", "Lasagne", "Slow-cooked beef and béchamel", 1250),
    Dish("#d98324", "Chana Masala", "A chickpea curry with ginger and rice", 1000),
    Dish("#9c5a2e", "Halloumi Burger", "Grilled halloumi and roast peppers", 1050),
    Dish("#d9532c", "Quattro Formaggi", "Pizza with four cheeses", 1200),
    Dish("#ef8a6b", "Salmon Poke", "Rice, avocado, edamame and sesame", 1350),
    Dish("#e2c79a", "Pork Dumplings", "Eight, with black vinegar", 900),
    Dish("#bfa578", "Mushroom Risotto", "Porcini, parmesan and thyme", 1200),
    Dish("#6fa24a", "Caesar Salad", "Romaine, croutons and anchovy dressing", 950),
    Dish("#cf7a30", "Lentil Soup", "Red lentils, cumin and flatbread", 650),
    Dish("#d9532c", "Margherita Bufala", "Pizza with buffalo mozzarella", 1250),
    Dish("#c9a15c", "Bean Burrito", "Black beans, rice and guacamole", 950),
    Dish("#d98324", "Green Curry", "Coconut, aubergine and Thai basil", 1200),
    Dish("#c8452f", "Penne Arrabbiata", "Tomato, garlic and chilli", 950),
    Dish("#7b5239", "Tiramisu", "Mascarpone, coffee and cocoa", 600),
    Dish("#e5b65a", "Crème Brûlée", "Vanilla custard under burnt sugar", 650),
]


@dataclass(frozen=True)
class Item:
    dish: str
    size: str
    extras: list[str]
    quantity: int
    cents: int


@dataclass
class Visitor:
    basket: list[Item] = field(default_factory=list)
    signed_in: bool = False
    asked_about_cookies: bool = False

    @property
    def cents(self) -> int:
        return sum(item.cents for item in self.basket)

    def add(self, dish: Dish, size: str, extras: list[str], quantity: int) -> None:
        if not 1 <= quantity <= 20:
            raise ValueError(quantity)
        each = dish.cents + SIZES[size] + sum(EXTRAS[extra] for extra in extras)
        self.basket.append(Item(dish.name, size, extras, quantity, each * quantity))


@dataclass(frozen=True)
class Order:
    number: str
    items: list[Item]
    address: str
    delivery: str
    cents: int


@dataclass
class Shop:
    redesigned: bool = False
    payment_seconds: float = 0
    """How long the answer to a payment takes, after the order is recorded."""
    visitors: dict[str, Visitor] = field(default_factory=dict)
    orders: list[Order] = field(default_factory=list)

    def pay(self, visitor: Visitor, address: str, delivery: str) -> Order:
        order = Order(f"F-{1001 + len(self.orders)}", visitor.basket, address, delivery, visitor.cents)
        self.orders.append(order)
        visitor.basket = []
        return order


def search(words: str) -> list[Dish]:
    return [dish for dish in MENU if all(word in f"{dish.name} {dish.about}".lower() for word in words.lower().split())]
