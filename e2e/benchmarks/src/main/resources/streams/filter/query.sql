SELECT id, ts, shop, customer, product, amount
FROM events
WHERE amount > 900
