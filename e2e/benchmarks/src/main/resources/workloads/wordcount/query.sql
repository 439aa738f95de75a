SELECT word, count(*) AS total
FROM (SELECT unnest(string_split(o_comment, ' ')) AS word FROM orders)
GROUP BY word
