SELECT id, ts, category, amount * price AS revenue
FROM events
JOIN products USING (product)
