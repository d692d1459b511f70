#define GL_GLEXT_PROTOTYPES
#include "speed/llvmpipe.h"

#include "base/file.h"
#include "image/srgb.h"
#include "raster/view.h"

#include <GL/osmesa.h>
#include <stdlib.h>
#include <string.h>

struct llvmpipe {
    arena memory;
    const tsr_scene *scene;
    view eye;
    OSMesaContext context;
    uint32_t window; // one pixel: the pictures go to framebuffer objects
    GLuint program;
    GLuint drawn, resolved; // the same framebuffer at one sample
    GLuint *vertex_arrays;  // one for each instance
};

static void *allocate(llvmpipe *peer, size_t count, size_t size) {
    tsr_error error;
    void *items = arena_allocate(&peer->memory, count, size, &error);
    bench_require(items, &error);
    return items;
}

static GLint uniform(const llvmpipe *peer, const char *name) {
    return glGetUniformLocation(peer->program, name);
}

static void attach_shader(llvmpipe *peer, GLenum kind, const char *path) {
    const material *recipe = peer->scene->instances[0].material;
    const bench_text prelude = bench_format(
        "#version 330 core\n#define POINT_LIGHTS %zu\n#define RELIEF_LAYERS %d\n",
        peer->scene->light_count - 1, recipe->maps[MAP_HEIGHT].texture ? recipe->relief_steps : 0);
    tsr_error error;
    file_contents source;
    bench_require(file_read(&peer->memory, path, &source, &error), &error);

    const GLuint stage = glCreateShader(kind);
    glShaderSource(stage, 2, (const char *const[]){prelude.text, source.bytes}, NULL);
    glCompileShader(stage);
    GLint compiled = 0;
    glGetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(stage, sizeof error.message, NULL, error.message);
    bench_require(compiled, &error);
    glAttachShader(peer->program, stage);
}

static void attach_storage(const image_settings *image, int samples, GLenum attachment, GLenum format) {
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, image->width,
                                     image->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static GLuint make_framebuffer(const image_settings *image, int samples) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_storage(image, samples, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    attach_storage(image, samples, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    return framebuffer;
}

static void upload_buffer(GLenum target, const void *bytes, size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
}

static GLuint upload_mesh(const mesh *shape) {
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    upload_buffer(GL_ELEMENT_ARRAY_BUFFER, shape->indices,
                  (size_t)shape->primitive_count * 3 * sizeof(GLuint));

    const void *const streams[] = {shape->positions, shape->normals, shape->uvs[0], shape->tangents};
    const GLint sizes[] = {3, 3, 2, 4};
    for (GLuint i = 0; i < COUNT_OF(streams); i++) {
        if (streams[i]) {
            upload_buffer(GL_ARRAY_BUFFER, streams[i],
                          (size_t)sizes[i] * shape->vertex_count * sizeof(float));
            glVertexAttribPointer(i, sizes[i], GL_FLOAT, GL_FALSE, 0, NULL);
            glEnableVertexAttribArray(i);
        }
    }
    return vertex_array;
}

static void upload_map(llvmpipe *peer, const char *name, map_slot slot, GLint format, GLint filter) {
    const texture *map = peer->scene->instances[0].material->maps[slot].texture;
    vec3 *texels = allocate(peer, (size_t)map->width * (size_t)map->height, sizeof(vec3));
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            const vec2 center = {((float)x + 0.5F) / (float)map->width,
                                 ((float)y + 0.5F) / (float)map->height};
            const vec3 value = texture_lookup(map, center, 0);
            texels[y * map->width + x] =
                slot == MAP_COLOR
                    ? (vec3){srgb_from_linear(value.x), srgb_from_linear(value.y), srgb_from_linear(value.z)}
                    : value;
        }
    }
    GLuint object = 0;
    glGenTextures(1, &object);
    glActiveTexture(GL_TEXTURE0 + slot);
    glBindTexture(GL_TEXTURE_2D, object);
    glTexImage2D(GL_TEXTURE_2D, 0, format, map->width, map->height, 0, GL_RGB, GL_FLOAT, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glUniform1i(uniform(peer, name), (GLint)slot);
}

static void upload_relief(llvmpipe *peer) {
    const instance *plane = &peer->scene->instances[0];
    const uv_transform *transform = &plane->material->maps[MAP_HEIGHT].transform;
    upload_map(peer, "color_map", MAP_COLOR, GL_SRGB8_ALPHA8, GL_LINEAR_MIPMAP_LINEAR);
    upload_map(peer, "normal_map", MAP_NORMAL, GL_RGBA8, GL_LINEAR_MIPMAP_LINEAR);
    upload_map(peer, "height_map", MAP_HEIGHT, GL_R16, GL_LINEAR_MIPMAP_NEAREST);
    glUniform2f(uniform(peer, "uv_scale"), transform->u_axis.x, transform->v_axis.y);
    glUniform1f(uniform(peer, "relief_depth"),
                plane->material->height_scale * transform->u_axis.x / box_size(plane->mesh->bounds).x);
}

static void set_vec3(const llvmpipe *peer, const char *name, vec3 value) {
    glUniform3f(uniform(peer, name), value.x, value.y, value.z);
}

static void upload_lights(const llvmpipe *peer) {
    const tsr_scene *scene = peer->scene;
    set_vec3(peer, "eye", scene->camera.position);
    set_vec3(peer, "ambient", vec3_scale(scene->ambient.color, scene->ambient.intensity));
    for (size_t i = 0; i < scene->light_count; i++) {
        const light *source = &scene->lights[i];
        set_vec3(peer, bench_format("light_place[%zu]", i).text,
                 i == 0 ? vec3_scale(source->direction, -1) : source->position);
        set_vec3(peer, bench_format("light_strength[%zu]", i).text,
                 vec3_scale(source->color, source->intensity / PI_F));
    }
}

// Rows run from the top, as Tessera's do, so fronts wind clockwise. The far plane is at infinity.
static void set_transforms(const llvmpipe *peer, affine world_from_object) {
    const float near = 0.1F;
    const affine seen = view_from_object(&peer->eye, world_from_object);
    const vec3 columns[4] = {seen.x, seen.y, seen.z, seen.origin};
    vec4 clip[4];
    for (int i = 0; i < 4; i++) {
        clip[i] = (vec4){columns[i].x / peer->eye.center.x, columns[i].y / peer->eye.center.y,
                         columns[i].z - (i == 3 ? 2 * near : 0), columns[i].z};
    }
    const affine world_from_normal = affine_for_normals(world_from_object);
    glUniformMatrix4fv(uniform(peer, "clip_from_object"), 1, GL_FALSE, &clip[0].x);
    glUniformMatrix4x3fv(uniform(peer, "world_from_object"), 1, GL_FALSE, &world_from_object.x.x);
    glUniformMatrix4x3fv(uniform(peer, "world_from_normal"), 1, GL_FALSE, &world_from_normal.x.x);
}

double llvmpipe_draw(const llvmpipe *peer) {
    const double start = clock_ms();
    const tsr_scene *scene = peer->scene;
    glBindFramebuffer(GL_FRAMEBUFFER, peer->drawn);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (size_t i = 0; i < scene->instance_count; i++) {
        const instance *object = &scene->instances[i];
        set_transforms(peer, object->world_from_object);
        set_vec3(peer, "base_color", object->material->color);
        glUniform1f(uniform(peer, "metallic"), object->material->metallic);
        glUniform1f(uniform(peer, "roughness"), object->material->roughness);
        glBindVertexArray(peer->vertex_arrays[i]);
        glDrawElements(GL_TRIANGLES, (GLsizei)object->mesh->primitive_count * 3, GL_UNSIGNED_INT, NULL);
    }
    if (peer->resolved != peer->drawn) {
        const image_settings *image = &scene->settings.image;
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, peer->resolved);
        glBlitFramebuffer(0, 0, image->width, image->height, 0, 0, image->width, image->height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
    return clock_ms() - start;
}

static void set_state(llvmpipe *peer) {
    const image_settings *image = &peer->scene->settings.image;
    peer->resolved = make_framebuffer(image, 1);
    peer->drawn = image->samples > 1 ? make_framebuffer(image, image->samples) : peer->resolved;
    glViewport(0, 0, image->width, image->height);
    glClearColor(image->background.x, image->background.y, image->background.z, 1);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);

    peer->program = glCreateProgram();
    attach_shader(peer, GL_VERTEX_SHADER, "bench/speed/peer.vert");
    attach_shader(peer, GL_FRAGMENT_SHADER, "bench/speed/peer.frag");
    glLinkProgram(peer->program);
    glUseProgram(peer->program);
}

llvmpipe *llvmpipe_create(const tsr_scene *scene, int threads) {
    static const int attributes[] = {OSMESA_PROFILE,
                                     OSMESA_CORE_PROFILE,
                                     OSMESA_CONTEXT_MAJOR_VERSION,
                                     3,
                                     OSMESA_CONTEXT_MINOR_VERSION,
                                     3,
                                     0};
    setenv("LP_NUM_THREADS", bench_format("%d", threads).text, true);
    llvmpipe *peer = calloc(1, sizeof *peer);
    tsr_error error = {"OSMesa gave no llvmpipe context for OpenGL 3.3"};
    bench_require(peer && (peer->context = OSMesaCreateContextAttribs(attributes, NULL)) &&
                      OSMesaMakeCurrent(peer->context, &peer->window, GL_UNSIGNED_BYTE, 1, 1) &&
                      strstr(llvmpipe_name(), "llvmpipe"),
                  &error);
    peer->scene = scene;
    peer->eye = view_of_camera(&scene->camera, scene->settings.image.width, scene->settings.image.height,
                               scene->bounds);
    set_state(peer);
    upload_lights(peer);
    if (scene->instances[0].material->maps[MAP_HEIGHT].texture) {
        upload_relief(peer);
    }
    peer->vertex_arrays = allocate(peer, scene->instance_count, sizeof(GLuint));
    for (size_t i = 0; i < scene->instance_count; i++) {
        peer->vertex_arrays[i] = upload_mesh(scene->instances[i].mesh);
    }
    llvmpipe_draw(peer);
    const GLenum fault = glGetError();
    bench_require(fault == GL_NO_ERROR || FAIL(&error, "OpenGL error %#x", fault), &error);
    return peer;
}

void llvmpipe_free(llvmpipe *peer) {
    OSMesaDestroyContext(peer->context);
    arena_free(&peer->memory);
    free(peer);
}

const char *llvmpipe_name(void) {
    return (const char *)glGetString(GL_RENDERER);
}

tsr_image *llvmpipe_picture(const llvmpipe *peer) {
    tsr_error error;
    tsr_image *picture = tsr_image_create(peer->eye.width, peer->eye.height, 3, TSR_UINT8, &error);
    bench_require(picture, &error);
    glBindFramebuffer(GL_FRAMEBUFFER, peer->resolved);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, picture->width, picture->height, GL_RGB, GL_UNSIGNED_BYTE, picture->pixels);
    return picture;
}
