SELECT id, ts, shop, customer, product, amount
FROM events
