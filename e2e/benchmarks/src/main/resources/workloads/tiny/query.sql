SELECT id % 10 AS digit, count(*) AS total, max(id) AS largest
FROM range(1000) AS numbers(id)
GROUP BY id % 10
