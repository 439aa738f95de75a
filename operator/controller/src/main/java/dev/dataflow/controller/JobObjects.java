package dev.dataflow.controller;

import dev.dataflow.model.Digest;
import dev.dataflow.resources.DataflowJob;
import dev.dataflow.resources.Labels;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;

/** The names and labels of the objects that belong to a job. */
final class JobObjects {
    private static final int LABEL_LENGTH = 63;
    private static final int STEM_LENGTH = 24;
    private static final int HASH_LENGTH = 8;

    private JobObjects() {}

    /** A name that a new job of the same name does not share, and that is short enough for a host name. */
    static String name(DataflowJob job, String suffix) {
        return hashed(
                        job.getMetadata().getName(),
                        STEM_LENGTH,
                        job.getMetadata().getUid()) + "-" + suffix;
    }

    /** An object's name as a label's value. */
    static String labelValue(String name) {
        return name.length() <= LABEL_LENGTH ? name : hashed(name, LABEL_LENGTH - HASH_LENGTH - 1, name);
    }

    private static String hashed(String name, int length, String unique) {
        return name.substring(0, Math.min(length, name.length())).replace('.', '-') + "-"
                + Digest.of(unique).substring(0, HASH_LENGTH);
    }

    static ObjectMetaBuilder metadata(DataflowJob job, String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(job.getMetadata().getNamespace())
                .addToLabels(Labels.JOB, labelValue(job.getMetadata().getName()))
                .addToLabels(Labels.JOB_UID, job.getMetadata().getUid())
                .addToAnnotations(Labels.JOB_NAME, job.getMetadata().getName());
    }

    static OwnerReference owner(DataflowJob job) {
        return new OwnerReferenceBuilder()
                .withApiVersion(job.getApiVersion())
                .withKind(job.getKind())
                .withName(job.getMetadata().getName())
                .withUid(job.getMetadata().getUid())
                .withController(true)
                .build();
    }
}
