package dev.dataflow.controller;

import dev.failsafe.RateLimiter;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.Duration;

/** Spaces the operator's calls to the API server. Watches and the leader's lease never wait. */
final class ApiThrottle implements Interceptor {
    private final RateLimiter<Object> limiter;

    ApiThrottle(int callsPerSecond) {
        limiter =
                RateLimiter.burstyBuilder(callsPerSecond, Duration.ofSeconds(1)).build();
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        boolean exempt = String.valueOf(request.uri().getQuery()).contains("watch=true")
                || request.uri().getPath().startsWith("/apis/coordination.k8s.io/");
        if (!exempt) {
            try {
                limiter.acquirePermit();
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
