out vec4 v_point;  // From -1 to 1 across the node, then the same point in texels of the page.
out vec4 v_stored; // The first and the last texel centre of the frame,
out vec4 v_source; // and of its untrimmed image.
out vec3 v_page;   // The page's size, then the opacity.

vec4 texelCentres(vec4 box) {
  return vec4(box.xy + 0.5, box.xy + box.zw - 0.5);
}

// A circle looks the same however it is turned or flipped, so this works along the page's axes.
vec3 place() {
  vec4 rect = property_rect(a_color);
  vec4 source = property_source(a_color);
  vec2 page = property_page(a_color);
  vec2 corner = sign(a_texCoord * page - (rect.xy + rect.zw * 0.5));
  v_point = vec4(corner, source.xy + (source.zw + corner * min(source.z, source.w)) * 0.5);
  v_stored = texelCentres(rect);
  v_source = texelCentres(source);
  v_page = vec3(page, a_color.a);
  return a_position;
}
