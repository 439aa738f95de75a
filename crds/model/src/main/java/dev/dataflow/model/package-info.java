/** The records that users, the operator and runners exchange, and their JSON form. Nothing here does any work. */
@NullMarked
package dev.dataflow.model;

import org.jspecify.annotations.NullMarked;
