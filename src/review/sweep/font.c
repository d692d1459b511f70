#include "review/sweep/font.h"

#include "image/image.h"
#include "review/text.h"

#include <string.h>

enum {
    GLYPH_WIDTH = 6,
    GLYPH_HEIGHT = 9,
    GLYPHS_PER_STRIP = 16,
    DOT = FONT_ADVANCE / GLYPH_WIDTH,
    BOX = 127
};

// The characters from the space on, in order.
static const char *const STRIPS[][GLYPH_HEIGHT] = {
    {
        "        #    # #   # #    #   ##     ##     #      #   #                                      # ",
        "        #    # #   # #   #### ##  # #  #    #     #     #   # # #   #                         # ",
        "        #    # #  ##### # #      #  #  #    #    #       #   ###    #                        #  ",
        "        #          # #   ###    #    ##          #       #  # # # #####       #####         #   ",
        "        #         #####   # #  #    #  ##        #       #          #                      #    ",
        "                   # #  ####  #  ## #  #          #     #           #    ##          ##   #     ",
        "        #          # #    #      ##  ## #          #   #                 ##          ##   #     ",
        "                                                                          #                     ",
        "                                                                         #                      ",
    },
    {
        " ###    #    ###  ####  #  #  #####  ###  #####  ###   ###                                 ###  ",
        "#   #  ##   #   #     # #  #  #     #         # #   # #   #                ##       ##    #   # ",
        "#  ## # #       #     # #  #  ####  #        #  #   # #   #  ##    ##    ##   #####   ##      # ",
        "# # #   #      #   ###  #  #      # ####     #   ###   ####  ##    ##   #               #   ##  ",
        "##  #   #     #       # #####     # #   #   #   #   #     #              ##   #####   ##    #   ",
        "#   #   #    #        #    #      # #   #   #   #   #     #  ##    ##      ##       ##          ",
        " ###  ##### ##### ####     #  ####   ###    #    ###   ###   ##    ##                       #   ",
        "                                                                    #                           ",
        "                                                                   #                            ",
    },
    {
        " ###    #   ####   #### ####  ##### #####  #### #   # #####   ### #   # #     #   # #   #  ###  ",
        "#   #  # #  #   # #     #   # #     #     #     #   #   #       # #  #  #     ## ## ##  # #   # ",
        "# ### #   # #   # #     #   # #     #     #     #   #   #       # # #   #     # # # ##  # #   # ",
        "# # # #   # ####  #     #   # ####  ####  #  ## #####   #       # ##    #     # # # # # # #   # ",
        "# ### ##### #   # #     #   # #     #     #   # #   #   #       # # #   #     #   # #  ## #   # ",
        "#     #   # #   # #     #   # #     #     #   # #   #   #   #   # #  #  #     #   # #  ## #   # ",
        " #### #   # ####   #### ####  ##### #      #### #   # #####  ###  #   # ##### #   # #   #  ###  ",
        "                                                                                                ",
        "                                                                                                ",
    },
    {
        "####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####  ###  #      ###    #         ",
        "#   # #   # #   # #       #   #   # #   # #   # #   # #   #     #  #    #        #   # #        ",
        "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #   #     #       #  #   #       ",
        "####  #   # ####   ###    #   #   #  # #  # # #   #     #     #    #      #      #              ",
        "#     #   # #  #      #   #   #   #  # #  # # #  # #    #    #     #       #     #              ",
        "#     #   # #   #     #   #   #   #   #   ## ## #   #   #   #      #        #    #              ",
        "#      ###  #   # ####    #    ###    #   #   # #   #   #   #####  ###      #  ###              ",
        "         ##                                                                               ##### ",
        "                                                                                                ",
    },
    {
        " #          #               #          ##       #       #      #  #     ###                     ",
        "  #         #               #         #         #                 #       #                     ",
        "       ###  ####   ####  ####  ###  #####  #### ####  ###    ###  #   #   #   ####  ####   ###  ",
        "          # #   # #     #   # #   #   #   #   # #   #   #      #  #  #    #   # # # #   # #   # ",
        "       #### #   # #     #   # #####   #   #   # #   #   #      #  ###     #   # # # #   # #   # ",
        "      #   # #   # #     #   # #       #   #   # #   #   #      #  #  #    #   # # # #   # #   # ",
        "       #### ####   ####  ####  ####   #    #### #   # #####    #  #   #    ## # # # #   #  ###  ",
        "                                              #                #                                ",
        "                                           ###              ###                                 ",
    },
    {
        "                         #                                           ##   #   ##          ##### ",
        "                         #                                          #     #     #         #   # ",
        "####   #### # ###  #### ##### #   # #   # #   # #   # #   # #####   #     #     #    #    #   # ",
        "#   # #   # ##    #      #    #   # #   # #   #  # #  #   #    #  ##      #      ## # # # #   # ",
        "#   # #   # #      ###   #    #   #  # #  # # #   #   #   #   #     #     #     #      #  #   # ",
        "#   # #   # #         #  #    #   #  # #  # # #  # #  #   #  #      #     #     #         #   # ",
        "####   #### #     ####    ###  ####   #    # #  #   #  #### #####    ##   #   ##          ##### ",
        "#         #                                               #                                     ",
        "#         #                                            ###                                      ",
    },
};

static void draw_glyph(tsr_image *image, int left, int top, int character, uint8_t ink) {
    const int glyph = (character < ' ' || character > BOX ? BOX : character) - ' ';
    for (int y = 0; y < GLYPH_HEIGHT * DOT; y++) {
        const char *dots = STRIPS[glyph / GLYPHS_PER_STRIP][y / DOT] + glyph % GLYPHS_PER_STRIP * GLYPH_WIDTH;
        for (int x = 0; x < FONT_ADVANCE; x++) {
            if (dots[x / DOT] == '#') {
                memset((uint8_t *)image_row(image, top + y) + 3 * (left + x), ink, 3);
            }
        }
    }
}

void font_draw(tsr_image *image, int x, int y, int width, const char *text, uint8_t ink) {
    for (int room = width / FONT_ADVANCE; room > 0 && *text; room--, x += FONT_ADVANCE) {
        const bool cut = room <= 3 && strlen(text) > (size_t)room;
        const int size = text_character_size(text);
        draw_glyph(image, x, y, cut ? '.' : (uint8_t)*text, ink);
        text += size == 0 ? 1 : size;
    }
}
