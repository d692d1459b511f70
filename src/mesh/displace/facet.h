// The triangles that displacement cuts, and the rule for cutting them.
//
// There are no cracks because whether an edge is halved, and where its middle lands, follow from the edge
// alone, by arithmetic that gives the same bits from both ends and both sides.
#ifndef MESH_DISPLACE_FACET_H
#define MESH_DISPLACE_FACET_H

#include "mesh/displace.h"
#include "mesh/junctions.h"

// What all vertices at one point of the base mesh agree on.
typedef struct anchor {
    vec3 descent; // from white to black, in the object's space
    float depth, mismatch;
    bool on_seam; // they differ in UV
} anchor;

typedef struct displacement {
    const mesh *base;
    displace_options options;
    junctions joined;
    anchor *anchors; // by point
    struct displace_task *tasks;
    size_t task_count;
} displacement;

#define OWN_DEPTH (-1.0F)

typedef struct facet_corner {
    vec3 position, descent; // on the base mesh
    vec2 uv;                // in the height map
    vec2 weights;           // of the base triangle's second and third vertices
    float depth;            // agreed with the other sides of a seam, or OWN_DEPTH
    float mismatch;         // how far their own depths are from that
    uint32_t generation;    // halvings since the base mesh
    uint32_t vertex;        // in the output
} facet_corner;

// From one corner to the next.
typedef struct facet_edge {
    float span; // height_field_span
    bool halve;
    bool seam;
    vec2 sides[2][2]; // a seam's UVs on each side, at its start and end
} facet_edge;

typedef struct facet {
    const facet_corner *corners[3];
    const facet_edge *edges[3];
} facet;

// Fills in `joined` and `anchors`.
bool displacement_anchor(const tsr_context *context, arena *memory, displacement *source, tsr_error *error);

vec2 displacement_uv(const displacement *source, uint32_t corner);

// The corner of the base mesh, and the edge that starts there, with `halve` still to be decided.
facet_corner base_corner(const displacement *source, uint32_t corner);
facet_edge base_edge(const displacement *source, uint32_t corner);

// With no view, by the coarse tolerance.
bool edge_needs_halving(const displacement *source, const displace_view *view, const facet_corner *from,
                        const facet_corner *to, const facet_edge *edge);

// The two halves of a facet, which point into this and into their parent.
typedef struct facet_cut {
    facet_corner middle;
    facet_edge halves[2], inner;
    facet parts[2];
} facet_cut;

// The longest edge that is to be halved, or -1.
int facet_edge_to_halve(const facet *whole);

// Leaves the new edges' `halve` to be decided, and sets the inner one's to whether it may be.
void facet_halve(const displacement *source, const facet *whole, int edge, facet_cut *cut);

#endif
