SELECT id, ts, category, amount * price AS revenue
FROM events
JOIN products FOR SYSTEM_TIME AS OF events.arrival ON events.product = products.product
