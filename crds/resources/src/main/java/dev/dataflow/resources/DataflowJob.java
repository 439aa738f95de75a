package dev.dataflow.resources;

import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.JobStatus;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** A data pipeline, and the state of its current run. */
@Group("dataflow.dev")
@Version("v1alpha1")
@ShortNames("dfj")
public final class DataflowJob extends CustomResource<JobSpec, JobStatus> implements Namespaced {}
