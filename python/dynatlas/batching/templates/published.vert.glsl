out vec2 v_uv;
out vec4 v_color;
out float v_aspect;

vec3 place() {
  v_uv = a_texCoord;
  v_color = a_color;
  v_aspect = a_position.z;
  return vec3(a_position.xy, 0.0);
}
