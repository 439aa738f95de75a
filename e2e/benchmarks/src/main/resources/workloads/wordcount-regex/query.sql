SELECT word, count(*) AS total
FROM (SELECT unnest(regexp_extract_all(lower(o_comment), '\w+')) AS word FROM orders)
GROUP BY word
ORDER BY total DESC, word
