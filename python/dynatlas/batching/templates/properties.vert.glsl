out vec2 v_uv;
out vec4 v_color;

vec3 place() {
  v_uv = a_texCoord;
  v_color = a_color;
  return a_position;
}
