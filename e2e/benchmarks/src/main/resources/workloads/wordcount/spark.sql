SELECT word, count(*) AS total
FROM (SELECT explode(split(o_comment, ' ')) AS word FROM orders)
GROUP BY word
