#define GL_GLEXT_PROTOTYPES
#include "speed/llvmpipe.h"

#include "base/file.h"
#include "image/srgb.h"
#include "raster/view.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdlib.h>
#include <string.h>

struct llvmpipe {
    arena memory;
    const tsr_scene *scene;
    view eye;
    EGLDisplay display;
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

static const material *material_of(const llvmpipe *peer) {
    return peer->scene->instances[0].material;
}

static bool has_map(const llvmpipe *peer, map_slot slot) {
    return material_of(peer)->maps[slot].texture != NULL;
}

static void attach_shader(llvmpipe *peer, GLenum kind, const char *path) {
    const bench_text prelude = bench_format(
        "#version 330 core\n#define POINT_LIGHTS %zu\n#define RELIEF_LAYERS %d\n#define GLTF_MAPS %d\n",
        peer->scene->light_count - 1, has_map(peer, MAP_HEIGHT) ? material_of(peer)->relief_steps : 0,
        has_map(peer, MAP_ROUGHNESS));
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

// As its image had it.
static vec3 stored_texel(const texture *map, vec2 uv) {
    const vec3 value = texture_lookup(map, uv, 0);
    return map->options.format == TEXTURE_COLOR
               ? (vec3){srgb_from_linear(value.x), srgb_from_linear(value.y), srgb_from_linear(value.z)}
               : value;
}

// Occlusion stands for the one image that glTF shares among it, roughness and metalness.
static void upload_map(llvmpipe *peer, const char *name, map_slot slot, GLint format, GLint filter) {
    const material_map *maps = material_of(peer)->maps;
    const texture *map = maps[slot].texture;
    vec3 *texels = allocate(peer, (size_t)map->width * (size_t)map->height, sizeof(vec3));
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            const vec2 center = {((float)x + 0.5F) / (float)map->width,
                                 ((float)y + 0.5F) / (float)map->height};
            vec3 *texel = &texels[y * map->width + x];
            *texel = stored_texel(map, center);
            if (slot == MAP_OCCLUSION) {
                texel->y = stored_texel(maps[MAP_ROUGHNESS].texture, center).x;
                texel->z = stored_texel(maps[MAP_METALLIC].texture, center).x;
            }
        }
    }
    GLuint object = 0;
    glGenTextures(1, &object);
    glActiveTexture(GL_TEXTURE0 + slot);
    glBindTexture(GL_TEXTURE_2D, object);
    glTexImage2D(GL_TEXTURE_2D, 0, format, map->width, map->height, 0, GL_RGB, GL_FLOAT, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, peer->scene->settings.image.anisotropy);
    glUniform1i(uniform(peer, name), (GLint)slot);
}

static void upload_maps(llvmpipe *peer) {
    const instance *first = &peer->scene->instances[0];
    const uv_transform *transform = &first->material->maps[MAP_COLOR].transform;
    glUniform2f(uniform(peer, "uv_scale"), transform->u_axis.x, transform->v_axis.y);
    upload_map(peer, "color_map", MAP_COLOR, GL_SRGB8_ALPHA8, GL_LINEAR_MIPMAP_LINEAR);
    upload_map(peer, "normal_map", MAP_NORMAL, GL_RGBA8, GL_LINEAR_MIPMAP_LINEAR);
    if (has_map(peer, MAP_HEIGHT)) {
        upload_map(peer, "height_map", MAP_HEIGHT, GL_R16, GL_LINEAR_MIPMAP_NEAREST);
        glUniform1f(uniform(peer, "relief_depth"),
                    first->material->height_scale * transform->u_axis.x / box_size(first->mesh->bounds).x);
    } else {
        upload_map(peer, "emissive_map", MAP_EMISSIVE, GL_SRGB8_ALPHA8, GL_LINEAR_MIPMAP_LINEAR);
        upload_map(peer, "occlusion_roughness_metallic_map", MAP_OCCLUSION, GL_RGBA8,
                   GL_LINEAR_MIPMAP_LINEAR);
    }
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
        glUniform1f(uniform(peer, "metallic_factor"), object->material->metallic);
        glUniform1f(uniform(peer, "roughness_factor"), object->material->roughness);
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

static bool open_context(llvmpipe *peer) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    peer->display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(peer->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
        return false;
    }
    EGLContext context = eglCreateContext(peer->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context && eglMakeCurrent(peer->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
           strstr(llvmpipe_name().text, "llvmpipe");
}

llvmpipe *llvmpipe_create(const tsr_scene *scene, int threads) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("LP_NUM_THREADS", bench_format("%d", threads).text, true);
    llvmpipe *peer = calloc(1, sizeof *peer);
    tsr_error error = {"EGL gave no llvmpipe context for OpenGL 3.3"};
    bench_require(peer && open_context(peer), &error);
    peer->scene = scene;
    peer->eye = view_of_camera(&scene->camera, scene->settings.image.width, scene->settings.image.height,
                               scene->bounds);
    set_state(peer);
    upload_lights(peer);
    if (has_map(peer, MAP_COLOR)) {
        upload_maps(peer);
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
    eglTerminate(peer->display);
    arena_free(&peer->memory);
    free(peer);
}

bench_text llvmpipe_name(void) {
    const char *version = (const char *)glGetString(GL_VERSION);
    const char *mesa = strstr(version, "Mesa");
    return bench_format("%s %s", mesa ? mesa : version, (const char *)glGetString(GL_RENDERER));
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
