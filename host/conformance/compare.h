/* Whether a device draws a scene as the reference device does, within noise. */
#ifndef HOST_CONFORMANCE_COMPARE_H
#define HOST_CONFORMANCE_COMPARE_H

#include "host/conformance/fixture.h"

/* Renders a check's recipe on the trial's two devices. A failure says where they differ and by how much,
 * names the first stage and bounce whose counts depart, and saves both images. */
bool compare_with_reference(trial *test, const check *self);

#endif
