SELECT
    customer,
    time_bucket(INTERVAL 10 SECOND, ts) - to_seconds(10 * back) AS window_start,
    window_start + INTERVAL 60 SECOND AS window_end,
    count(*) AS purchases,
    sum(amount) AS total
FROM events, range(6) AS slides(back)
GROUP BY ALL
