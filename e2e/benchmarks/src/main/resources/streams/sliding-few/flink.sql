SET 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';
SELECT shop, window_start, window_end, count(*) AS purchases, sum(amount) AS total
FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '60' SECOND))
GROUP BY shop, window_start, window_end
