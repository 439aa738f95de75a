/**
 * How results become final. Any task may run twice, and a pod on a lost node may keep writing for hours, so everything
 * is committed by renaming a folder onto a name that only the first attempt gets.
 */
@NullMarked
package dev.dataflow.runner.commit;

import org.jspecify.annotations.NullMarked;
