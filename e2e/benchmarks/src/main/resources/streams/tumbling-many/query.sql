SELECT
    customer,
    time_bucket(INTERVAL 10 SECOND, ts) AS window_start,
    window_start + INTERVAL 10 SECOND AS window_end,
    count(*) AS purchases,
    sum(amount) AS total
FROM events
GROUP BY ALL
