SELECT word, count(*) AS total
FROM (SELECT explode(regexp_extract_all(lower(o_comment), r'\w+', 0)) AS word FROM orders)
GROUP BY word
ORDER BY total DESC, word
