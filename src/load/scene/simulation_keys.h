// The keys of simulations, and of the `physics` section.
#ifndef LOAD_SCENE_SIMULATION_KEYS_H
#define LOAD_SCENE_SIMULATION_KEYS_H

#include "load/scene/keys.h"

// Fills a physics_settings.
extern const key_table physics_keys;

// These fill a simulation. An `image` and a ragdoll's `pins` are left for node_find.
extern const key_table particles_keys;
extern const key_table gas_keys;
extern const key_table liquid_keys;
extern const key_table cloth_keys;
extern const key_table hair_keys;
extern const key_table ragdoll_keys;

#endif
