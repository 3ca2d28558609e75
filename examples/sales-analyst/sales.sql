-- Quillmere Paddle Co. is invented, and so are its products, customers and orders.
BEGIN;

CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL,
  list_price REAL NOT NULL,
  unit_cost REAL NOT NULL
);
INSERT INTO products VALUES
  (1, 'Dabchick 10', 'Kayaks', 549, 310),
  (2, 'Merganser 14', 'Kayaks', 1190, 640),
  (3, 'Skua 17', 'Kayaks', 2350, 1420),
  (4, 'Eider Duo', 'Kayaks', 1480, 905),
  (5, 'Teal Fold', 'Kayaks', 890, 395),
  (6, 'Reed Alloy', 'Paddles', 59, 21),
  (7, 'Reed Carbon', 'Paddles', 249, 118),
  (8, 'Bobbin Vest', 'Safety', 89, 37),
  (9, 'Drydeck Skirt', 'Safety', 65, 24);

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  region TEXT NOT NULL,
  contact_email TEXT NOT NULL
);
INSERT INTO customers VALUES
  (1, 'Fjordline Outfitters', 'North', 'orders@fjordline.example'),
  (2, 'Cold Sound Kayaks', 'North', 'buying@coldsound.example'),
  (3, 'Tarn & Tide', 'North', 'shop@tarnandtide.example'),
  (4, 'Skerry Supply', 'North', 'stock@skerry.example'),
  (5, 'Laguna Verde Sports', 'South', 'compras@lagunaverde.example'),
  (6, 'Cala Blanca Rentals', 'South', 'hola@calablanca.example'),
  (7, 'Sirocco Watersports', 'South', 'office@sirocco.example'),
  (8, 'Thousand Lakes Trading', 'East', 'orders@thousandlakes.example'),
  (9, 'Delta Heron Tours', 'East', 'fleet@deltaheron.example'),
  (10, 'Weir Street Paddlers', 'West', 'hello@weirstreet.example'),
  (11, 'Estuary Goods', 'West', 'buyer@estuarygoods.example'),
  (12, 'Slipway Stores', 'West', 'trade@slipway.example');

CREATE TABLE sales (
  id INTEGER PRIMARY KEY,
  ordered_on DATE NOT NULL,
  customer_id INTEGER NOT NULL REFERENCES customers,
  product_id INTEGER NOT NULL REFERENCES products,
  channel TEXT NOT NULL,
  quantity INTEGER NOT NULL,
  discount REAL NOT NULL,
  revenue REAL NOT NULL
);

-- A fixed pseudo-random sequence gives the same 1,500 orders everywhere. They peak in early summer, the second
-- year is the busier, and the Teal Fold appears in it.
WITH RECURSIVE
  draws (n, a, b) AS (
    SELECT 1, 20240101, 987654321
    UNION ALL
    SELECT n + 1, a * 48271 % 2147483647, b * 69621 % 2147483647 FROM draws WHERE n < 1500
  ),
  choices AS (
    SELECT
      a % 100 >= 44 AS second_year,
      (a / 100 % 365 + a / 36500 % 365 - 20 + 365) % 730 AS spread,
      1 + b % 12 AS customer,
      1 + b / 12 % 9 AS product,
      b / 108 % 10 AS channel,
      1 + b / 1080 % 4 AS size,
      b / 4320 % 4 * 0.05 AS discount
    FROM draws
  ),
  orders AS (
    SELECT
      date(iif(second_year, '2025-01-01', '2024-01-01'), ((spread + 365) % 730 / 2) || ' days') AS day,
      customer,
      iif(product = 5 AND NOT second_year, 1, product) AS product,
      CASE WHEN channel < 6 THEN 'Web' WHEN channel < 9 THEN 'Phone' ELSE 'Trade fair' END AS channel,
      size * iif(product > 5, 5, 1) AS quantity,
      round(discount, 2) AS discount
    FROM choices
  )
INSERT INTO sales (ordered_on, customer_id, product_id, channel, quantity, discount, revenue)
SELECT day, customer, product, channel, quantity, discount, round(quantity * list_price * (1 - discount), 2)
FROM orders JOIN products ON products.id = product
ORDER BY day, customer, product;

COMMIT;
