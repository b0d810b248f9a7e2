-- `create` makes a session with epiano and swap on a track, and moves three of epiano's parameters.
-- `reopen` prints the value of each. Both save the session.
AudioEngine:set_backend("None (Dummy)", "", "")

if arg[1] == "create" then
  create_session("song", "song", 48000)
  local midi = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
  local stereo = ARDOUR.ChanCount(ARDOUR.DataType("audio"), 2)
  local plugin = ARDOUR.LuaAPI.new_plugin_info("epiano", ARDOUR.PluginType.VST3)
  local last = ARDOUR.PresentationInfo.max_order
  local track = Session:new_midi_track(midi, stereo, true, plugin, nil, nil, 1, "keys", last, ARDOUR.TrackMode.Normal, false):front()

  -- The effect's sidechain, its third input, gets the track's right channel.
  local swap = ARDOUR.LuaAPI.new_plugin(Session, "swap", ARDOUR.PluginType.VST3, "")
  track:add_processor_by_index(swap, 1, nil, true)
  local pins = swap:to_insert():input_map(0)
  pins:set(ARDOUR.DataType("audio"), 2, 1)
  swap:to_insert():set_input_map(0, pins)
else
  load_session("song", "song")
end

local moves = { Bite = 3, Room = 0.5, Tremolo = 0 }
local insert = Session:route_by_name("keys"):nth_plugin(0)
local plugin = insert:to_insert():plugin(0)
for index = 0, plugin:parameter_count() - 1 do
  local name = plugin:parameter_label(index)
  if arg[1] == "create" and moves[name] then
    assert(ARDOUR.LuaAPI.set_processor_param(insert, index, moves[name]))
  elseif name ~= "hidden" then
    print("value " .. name .. " " .. ARDOUR.LuaAPI.get_processor_param(insert, index, false))
  end
end

-- A value reaches the plugin with the next block of audio.
sleep(1)
Session:save_state("")
close_session()
