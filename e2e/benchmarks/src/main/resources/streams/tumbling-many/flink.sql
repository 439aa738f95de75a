SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';
SELECT customer, window_start, window_end, count(*) AS purchases, sum(amount) AS total
FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND))
GROUP BY customer, window_start, window_end
