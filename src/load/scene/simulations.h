// Simulated objects. Until a frame is posed, each is an instance of an invisible outline, which is placed,
// copied and framed like any other.
#ifndef LOAD_SCENE_SIMULATIONS_H
#define LOAD_SCENE_SIMULATIONS_H

#include "load/scene/loader.h"
#include "load/scene/object_keys.h"
#include "scene/simulation.h"

bool physics_section_read(loader *load, const node *section);

// Reads one of the tables in simulation_keys.h.
simulation *simulation_create(loader *load, simulation_kind kind, const key_table *table, const node *given);

// Gives the object's instance its simulation and its outline, and a material if it has none.
bool simulation_read(loader *load, const object_description *object, instance *placed);

// Once the scene has its instances: lists the simulations and colliders, and checks them.
bool simulations_finish(loader *load);

#endif
