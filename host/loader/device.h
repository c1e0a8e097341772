/* Chooses a device by the name that the user gave, and opens it. Nothing here falls back to another. */
#ifndef HOST_LOADER_DEVICE_H
#define HOST_LOADER_DEVICE_H

#include "host/loader/plugin.h"

typedef struct device {
    rs_plugin plugin;
    uint32_t index;
    char label[96]; /* NAME:INDEX */
    rs_device_info info;
    rs_device *handle; /* NULL unless it is open. */
} device;

typedef ARRAY(device) device_list;

/* Loads one plugin and adds its devices, usable or not, to the list. */
bool device_list_add(device_list *devices, const plugin_file *file, rs_error *error);

/* `request` is NAME, for that plugin's first usable device, NAME:INDEX, or "auto" for the fastest usable
 * device of any plugin. Only "auto" loads more than one plugin. */
bool device_choose(const plugin_catalog *catalog, const char *request, device *chosen, rs_error *error);

bool device_open(device *target, const rs_open_request *request, rs_error *error);

/* Does nothing to a device that is not open. */
void device_close(device *target);

/* Returns whether a call on the device succeeded, and if it did not, names the device in the error. */
bool device_call(const device *target, bool succeeded, rs_error *error);

#endif
