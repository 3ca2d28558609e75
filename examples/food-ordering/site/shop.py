"""An invented takeaway: its menu, its visitors and its orders. Nothing is stored."""

from dataclasses import dataclass, field

EMAIL, PASSWORD = "guest@example.com", "olive-tree-42"
SIZES = {"Regular": 0, "Large": 300}
EXTRAS = {"Extra cheese": 150, "Chilli oil": 50, "Garlic dip": 100}


@dataclass(frozen=True)
class Dish:
    picture: str
    name: str
    about: str
    cents: int


MENU = [
    Dish("🍕", "Margherita", "Pizza with tomato, mozzarella and basil", 900),
    Dish("🍜", "Pad Thai", "Rice noodles, tamarind, peanuts and lime", 1150),
    Dish("🍛", "Chicken Korma", "A mild curry with almonds and rice", 1250),
    Dish("🍔", "Classic Burger", "Beef, cheddar, pickles and onion", 1100),
    Dish("🥗", "Greek Salad", "Feta, olives, cucumber and tomato", 850),
    Dish("🌯", "Falafel Wrap", "With hummus and pickled cabbage", 800),
    Dish("🍕", "Diavola", "Pizza with hot salami and chilli", 1100),
    Dish("🍜", "Miso Ramen", "Noodles, egg and spring onion in broth", 1300),
    Dish("🌮", "Fish Tacos", "Cod, slaw and chipotle cream", 1200),
    Dish("🍝", "Lasagne", "Slow-cooked beef and béchamel", 1250),
    Dish("🍛", "Chana Masala", "A chickpea curry with ginger and rice", 1000),
    Dish("🍔", "Halloumi Burger", "Grilled halloumi and roast peppers", 1050),
    Dish("🍕", "Quattro Formaggi", "Pizza with four cheeses", 1200),
    Dish("🍣", "Salmon Poke", "Rice, avocado, edamame and sesame", 1350),
    Dish("🥟", "Pork Dumplings", "Eight, with black vinegar", 900),
    Dish("🍚", "Mushroom Risotto", "Porcini, parmesan and thyme", 1200),
    Dish("🥗", "Caesar Salad", "Romaine, croutons and anchovy dressing", 950),
    Dish("🍲", "Lentil Soup", "Red lentils, cumin and flatbread", 650),
    Dish("🍕", "Margherita Bufala", "Pizza with buffalo mozzarella", 1250),
    Dish("🌯", "Bean Burrito", "Black beans, rice and guacamole", 950),
    Dish("🍛", "Green Curry", "Coconut, aubergine and Thai basil", 1200),
    Dish("🍝", "Penne Arrabbiata", "Tomato, garlic and chilli", 950),
    Dish("🍰", "Tiramisu", "Mascarpone, coffee and cocoa", 600),
    Dish("🍮", "Crème Brûlée", "Vanilla custard under burnt sugar", 650),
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
