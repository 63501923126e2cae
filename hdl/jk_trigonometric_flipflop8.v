// Module jk_trigonometric_flipflop8, written by f3hw: "jk-trigonometric flipflop, 8 bits"
//
// q takes its next state at each clock while en is high. rst is synchronous, and makes q 0.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   j[7:0]  "j": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//   k[7:0]  "k": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   q[7:0]  "q": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module jk_trigonometric_flipflop8(rst, en, j, k, q, clk);
  input rst;
  wire rst;
  input en;
  wire en;
  input [7:0] j;
  wire [7:0] j;
  input [7:0] k;
  wire [7:0] k;
  output [7:0] q;
  reg [7:0] q = 8'h00;
  input clk;
  wire clk;
  wire [7:0] _000_;
  wire [11:0] _001_;
  wire [18:0] _002_;
  wire [7:0] _003_;
  wire [18:0] _004_;
  wire [7:0] _005_;
  wire [18:0] _006_;
  wire [18:0] _007_;
  wire [18:0] _008_;
  wire [18:0] _009_;
  wire [18:0] _010_;
  wire [35:0] _011_;
  wire [18:0] _012_;
  wire [35:0] _013_;
  wire [18:0] _014_;
  wire [35:0] _015_;
  wire [18:0] _016_;
  wire [35:0] _017_;
  wire [18:0] _018_;
  wire [35:0] _019_;
  wire [1:0] _020_;
  wire [18:0] _021_;
  wire _022_;
  wire _023_;
  wire _024_;
  wire _025_;
  wire _026_;
  wire _027_;
  wire _028_;
  wire _029_;
  wire _030_;
  wire _031_;
  wire _032_;
  wire _033_;
  wire _034_;
  wire _035_;
  wire _036_;
  wire _037_;
  wire _038_;
  wire [17:0] _039_;
  wire [2:0] _040_;
  wire [2:0] _041_;
  wire [4:0] _add106;
  (* keep = 32'd1 *)
  wire [7:0] _add110;
  (* keep = 32'd1 *)
  wire [6:0] _add112;
  wire [5:0] _add119;
  (* keep = 32'd1 *)
  wire [8:0] _add123;
  (* keep = 32'd1 *)
  wire [7:0] _add125;
  wire [6:0] _add132;
  (* keep = 32'd1 *)
  wire [9:0] _add136;
  (* keep = 32'd1 *)
  wire [8:0] _add138;
  wire [7:0] _add145;
  (* keep = 32'd1 *)
  wire [10:0] _add148;
  (* keep = 32'd1 *)
  wire [9:0] _add150;
  wire [8:0] _add155;
  wire [10:0] _add162;
  (* keep = 32'd1 *)
  wire [2:0] _add58;
  (* keep = 32'd1 *)
  wire [2:0] _add60;
  wire [1:0] _add67;
  (* keep = 32'd1 *)
  wire [4:0] _add71;
  (* keep = 32'd1 *)
  wire [3:0] _add73;
  wire [2:0] _add80;
  (* keep = 32'd1 *)
  wire [5:0] _add84;
  (* keep = 32'd1 *)
  wire [4:0] _add86;
  wire [3:0] _add93;
  (* keep = 32'd1 *)
  wire [6:0] _add97;
  (* keep = 32'd1 *)
  wire [5:0] _add99;
  wire _less52;
  wire [15:0] _lookup14;
  wire [10:0] _lookup157;
  wire [6:0] _lookup158;
  wire [15:0] _lookup20;
  wire [15:0] _lookup7;
  wire _min43;
  wire [16:0] _min47;
  wire [11:0] _multiply160;
  wire [34:0] _multiply27;
  wire [34:0] _multiply30;
  wire [34:0] _multiply33;
  wire [34:0] _multiply36;
  wire [34:0] _multiply39;
  wire [17:0] _select10;
  wire signed [7:0] _select102;
  wire signed [8:0] _select115;
  wire signed [9:0] _select128;
  wire [6:0] _select13;
  wire signed [10:0] _select141;
  wire [17:0] _select16;
  wire [7:0] _select165;
  wire [6:0] _select19;
  wire [17:0] _select22;
  wire [17:0] _select45;
  wire _select53;
  wire [6:0] _select6;
  wire signed [3:0] _select63;
  wire signed [5:0] _select76;
  wire signed [6:0] _select89;
  wire signed [7:0] _subtract100;
  (* keep = 32'd1 *)
  wire _subtract105;
  wire signed [8:0] _subtract113;
  (* keep = 32'd1 *)
  wire _subtract118;
  wire [7:0] _subtract12;
  wire signed [9:0] _subtract126;
  (* keep = 32'd1 *)
  wire _subtract131;
  wire signed [10:0] _subtract139;
  (* keep = 32'd1 *)
  wire _subtract144;
  wire [17:0] _subtract15;
  wire signed [11:0] _subtract151;
  (* keep = 32'd1 *)
  wire _subtract154;
  wire [7:0] _subtract164;
  wire [7:0] _subtract18;
  wire [17:0] _subtract21;
  (* keep = 32'd1 *)
  wire [17:0] _subtract23;
  (* keep = 32'd1 *)
  wire [17:0] _subtract24;
  wire [17:0] _subtract25;
  wire [17:0] _subtract26;
  wire [17:0] _subtract29;
  wire [17:0] _subtract32;
  wire [17:0] _subtract35;
  wire [17:0] _subtract38;
  wire [17:0] _subtract44;
  wire [7:0] _subtract5;
  wire signed [1:0] _subtract51;
  wire _subtract54;
  wire signed [3:0] _subtract61;
  (* keep = 32'd1 *)
  wire _subtract66;
  wire signed [5:0] _subtract74;
  (* keep = 32'd1 *)
  wire _subtract79;
  wire signed [6:0] _subtract87;
  wire [17:0] _subtract9;
  (* keep = 32'd1 *)
  wire _subtract92;
  always @(posedge clk)
    if (rst) q <= 8'h00;
    else if (en) q <= _select165;
  assign { _000_[7], _select6 } = j[7] ? _subtract5 : { 1'h0, j[6:0] };
  assign _lookup7[0] = 127'h5f4b961cc81452ecc433dc1954fd3c4a >> _select6;
  assign _lookup7[1] = 126'h34fe15be9050a82b46969d0fa0183340 >> _select6;
  assign _lookup7[2] = 128'hf28450e6865e22386d8e49fa17a5e1ae >> _select6;
  assign _lookup7[3] = 128'ha4fd6d160943afab45e7a2ca6b5ad928 >> _select6;
  assign _lookup7[4] = 126'h38fcd60cfa4b8edcfe43bb8291db8ff4 >> _select6;
  assign _lookup7[5] = 128'h95a967fdac46ce50282b93ada09905e8 >> _select6;
  assign _lookup7[6] = 128'hd93187fc6514f1cab019239ac04dfcb0 >> _select6;
  assign _lookup7[7] = 125'h1e3e07fc1ccdaa933ff896d3003b56c0 >> _select6;
  assign _lookup7[8] = 127'h4a9552a95696cce3c0078e4955526700 >> _select6;
  assign _lookup7[9] = 128'hc673319b324da5a955552b6d999c7800 >> _select6;
  assign _lookup7[10] = 128'h94a5a52da496c9326666338e1e1f8000 >> _select6;
  assign _lookup7[11] = 128'he739c631c718f1c38787c3f01fe00000 >> _select6;
  assign _lookup7[12] = 128'hf83e07c1f81f01fc07f803ffe0000000 >> _select6;
  assign _lookup7[13] = 128'hffc007fe001ffe0007fffc0000000000 >> _select6;
  assign _lookup7[14] = 128'hfffff800001ffffff800000000000000 >> _select6;
  assign _lookup7[15] = 128'hffffffffffe000000000000000000000 >> _select6;
  assign { _002_[18], _subtract9 } = 18'h20000 - _lookup7;
  assign _select10 = j[7] ? _subtract9 : { 2'h0, _lookup7 };
  assign { _003_[7], _select13 } = k[7] ? _subtract12 : { 1'h0, k[6:0] };
  assign _lookup14[0] = 127'h5f4b961cc81452ecc433dc1954fd3c4a >> _select13;
  assign _lookup14[1] = 126'h34fe15be9050a82b46969d0fa0183340 >> _select13;
  assign _lookup14[2] = 128'hf28450e6865e22386d8e49fa17a5e1ae >> _select13;
  assign _lookup14[3] = 128'ha4fd6d160943afab45e7a2ca6b5ad928 >> _select13;
  assign _lookup14[4] = 126'h38fcd60cfa4b8edcfe43bb8291db8ff4 >> _select13;
  assign _lookup14[5] = 128'h95a967fdac46ce50282b93ada09905e8 >> _select13;
  assign _lookup14[6] = 128'hd93187fc6514f1cab019239ac04dfcb0 >> _select13;
  assign _lookup14[7] = 125'h1e3e07fc1ccdaa933ff896d3003b56c0 >> _select13;
  assign _lookup14[8] = 127'h4a9552a95696cce3c0078e4955526700 >> _select13;
  assign _lookup14[9] = 128'hc673319b324da5a955552b6d999c7800 >> _select13;
  assign _lookup14[10] = 128'h94a5a52da496c9326666338e1e1f8000 >> _select13;
  assign _lookup14[11] = 128'he739c631c718f1c38787c3f01fe00000 >> _select13;
  assign _lookup14[12] = 128'hf83e07c1f81f01fc07f803ffe0000000 >> _select13;
  assign _lookup14[13] = 128'hffc007fe001ffe0007fffc0000000000 >> _select13;
  assign _lookup14[14] = 128'hfffff800001ffffff800000000000000 >> _select13;
  assign _lookup14[15] = 128'hffffffffffe000000000000000000000 >> _select13;
  assign { _004_[18], _subtract15 } = 18'h20000 - _lookup14;
  assign _select16 = k[7] ? _subtract15 : { 2'h0, _lookup14 };
  assign { _005_[7], _select19 } = q[7] ? _subtract18 : { 1'h0, q[6:0] };
  assign _lookup20[0] = 127'h5f4b961cc81452ecc433dc1954fd3c4a >> _select19;
  assign _lookup20[1] = 126'h34fe15be9050a82b46969d0fa0183340 >> _select19;
  assign _lookup20[2] = 128'hf28450e6865e22386d8e49fa17a5e1ae >> _select19;
  assign _lookup20[3] = 128'ha4fd6d160943afab45e7a2ca6b5ad928 >> _select19;
  assign _lookup20[4] = 126'h38fcd60cfa4b8edcfe43bb8291db8ff4 >> _select19;
  assign _lookup20[5] = 128'h95a967fdac46ce50282b93ada09905e8 >> _select19;
  assign _lookup20[6] = 128'hd93187fc6514f1cab019239ac04dfcb0 >> _select19;
  assign _lookup20[7] = 125'h1e3e07fc1ccdaa933ff896d3003b56c0 >> _select19;
  assign _lookup20[8] = 127'h4a9552a95696cce3c0078e4955526700 >> _select19;
  assign _lookup20[9] = 128'hc673319b324da5a955552b6d999c7800 >> _select19;
  assign _lookup20[10] = 128'h94a5a52da496c9326666338e1e1f8000 >> _select19;
  assign _lookup20[11] = 128'he739c631c718f1c38787c3f01fe00000 >> _select19;
  assign _lookup20[12] = 128'hf83e07c1f81f01fc07f803ffe0000000 >> _select19;
  assign _lookup20[13] = 128'hffc007fe001ffe0007fffc0000000000 >> _select19;
  assign _lookup20[14] = 128'hfffff800001ffffff800000000000000 >> _select19;
  assign _lookup20[15] = 128'hffffffffffe000000000000000000000 >> _select19;
  assign { _006_[18], _subtract21 } = 18'h20000 - _lookup20;
  assign _select22 = q[7] ? _subtract21 : { 2'h0, _lookup20 };
  assign { _007_[18], _subtract23 } = 18'h20000 - _select16;
  assign { _008_[18], _subtract24 } = 18'h20000 - _select22;
  assign { _009_[18], _subtract25 } = 18'h20000 - _select10;
  assign { _010_[18], _subtract26 } = 18'h20000 - _subtract23;
  assign { _011_[35], _multiply27 } = _subtract25 * _subtract26;
  assign { _012_[18], _subtract29 } = 18'h20000 - _multiply27[34:17];
  assign { _013_[35], _multiply30 } = _subtract24 * _subtract25;
  assign { _014_[18], _subtract32 } = 18'h20000 - _multiply30[34:17];
  assign { _015_[35], _multiply33 } = _subtract29 * _subtract32;
  assign { _016_[18], _subtract35 } = 18'h20000 - _subtract24;
  assign { _017_[35], _multiply36 } = _subtract26 * _subtract35;
  assign { _018_[18], _subtract38 } = 18'h20000 - _multiply36[34:17];
  assign { _019_[35], _multiply39 } = _multiply33[34:17] * _subtract38;
  assign { _020_[1], _min43 } = _multiply39[34] ? 2'h1 : { 1'h0, _multiply39[33] };
  assign { _021_[18], _subtract44 } = 18'h20000 - _multiply39[34:17];
  assign _select45 = _min43 ? _subtract44 : _multiply39[34:17];
  assign _022_ = _select45[1] | _select45[0];
  assign _023_ = _select45[2] | _022_;
  assign _024_ = _select45[3] | _023_;
  assign _025_ = _select45[4] | _024_;
  assign _026_ = _select45[5] | _025_;
  assign _027_ = _select45[6] | _026_;
  assign _028_ = _select45[7] | _027_;
  assign _029_ = _select45[8] | _028_;
  assign _030_ = _select45[9] | _029_;
  assign _031_ = _select45[10] | _030_;
  assign _032_ = _select45[11] | _031_;
  assign _033_ = _select45[12] | _032_;
  assign _034_ = _select45[13] | _033_;
  assign _035_ = _select45[14] | _034_;
  assign _036_ = _select45[15] | _035_;
  assign _037_ = _select45[16] & _036_;
  assign _038_ = _select45[17] | _037_;
  assign { _039_[17], _min47 } = _038_ ? 18'h10000 : _select45;
  assign { _040_[2], _less52, _subtract51[0] } = _min47[16:15] - 1'h1;
  assign { _041_[2:1], _select53 } = _less52 ? { 1'h0, _min47[16:15] } : { 2'h0, _subtract51[0] };
  assign _add58 = { _select53, 2'h0 } | { 1'h0, _min47[14:13] };
  assign _subtract61 = _add58 - { _subtract54, 2'h1 };
  assign _select63 = _subtract61[3] ? { 1'h0, _add58 } : { 1'h0, _subtract61[2:0] };
  assign _add67 = { _subtract54, 1'h0 } | { 1'h0, _subtract66 };
  assign _add71 = { _select63[2:0], 2'h0 } | { 3'h0, _min47[12:11] };
  assign _subtract74 = _add71 - { _add67, 2'h1 };
  assign _select76 = _subtract74[5] ? { 1'h0, _add71 } : { 1'h0, _subtract74[4:0] };
  assign _add80 = { _add67, 1'h0 } | { 2'h0, _subtract79 };
  assign _add84 = { _select76[3:0], 2'h0 } | { 4'h0, _min47[10:9] };
  assign _subtract87 = _add84 - { _add80, 2'h1 };
  assign _select89 = _subtract87[6] ? { 1'h0, _add84 } : { 1'h0, _subtract87[5:0] };
  assign _add93 = { _add80, 1'h0 } | { 3'h0, _subtract92 };
  assign _add97 = { _select89[4:0], 2'h0 } | { 5'h00, _min47[8:7] };
  assign _subtract100 = _add97 - { _add93, 2'h1 };
  assign _select102 = _subtract100[7] ? { 1'h0, _add97 } : { 1'h0, _subtract100[6:0] };
  assign _add106 = { _add93, 1'h0 } | { 4'h0, _subtract105 };
  assign _add110 = { _select102[5:0], 2'h0 } | { 6'h00, _min47[6:5] };
  assign _subtract113 = _add110 - { _add106, 2'h1 };
  assign _select115 = _subtract113[8] ? { 1'h0, _add110 } : { 1'h0, _subtract113[7:0] };
  assign _add119 = { _add106, 1'h0 } | { 5'h00, _subtract118 };
  assign _add123 = { _select115[6:0], 2'h0 } | { 7'h00, _min47[4:3] };
  assign _subtract126 = _add123 - { _add119, 2'h1 };
  assign _select128 = _subtract126[9] ? { 1'h0, _add123 } : { 1'h0, _subtract126[8:0] };
  assign _add132 = { _add119, 1'h0 } | { 6'h00, _subtract131 };
  assign _add136 = { _select128[7:0], 2'h0 } | { 8'h00, _min47[2:1] };
  assign _subtract139 = _add136 - { _add132, 2'h1 };
  assign _select141 = _subtract139[10] ? { 1'h0, _add136 } : { 1'h0, _subtract139[9:0] };
  assign _add145 = { _add132, 1'h0 } | { 7'h00, _subtract144 };
  assign _add148 = { _select141[8:0], 2'h0 } | { 9'h000, _min47[0], 1'h0 };
  assign _subtract151 = _add148 - { _add145, 2'h1 };
  assign _add155 = { _add145, 1'h0 } | { 8'h00, _subtract154 };
  assign _lookup157[0] = 16'hf391 >> _add155[8:5];
  assign _lookup157[1] = 12'hc2a >> _add155[8:5];
  assign _lookup157[2] = 12'hb13 >> _add155[8:5];
  assign _lookup157[3] = 12'hb5c >> _add155[8:5];
  assign _lookup157[4] = 16'hfcca >> _add155[8:5];
  assign _lookup157[5] = 11'h56c >> _add155[8:5];
  assign _lookup157[6] = 16'hfcda >> _add155[8:5];
  assign _lookup157[7] = 12'h96c >> _add155[8:5];
  assign _lookup157[8] = 12'he70 >> _add155[8:5];
  assign _lookup157[9] = 12'hf80 >> _add155[8:5];
  assign _lookup157[10] = 16'hf000 >> _add155[8:5];
  assign _lookup158[0] = 12'ha59 >> _add155[8:5];
  assign _lookup158[1] = 6'h2e >> _add155[8:5];
  assign _lookup158[2] = 12'heb0 >> _add155[8:5];
  assign _lookup158[3] = 11'h4c0 >> _add155[8:5];
  assign _lookup158[4] = 12'h8ff >> _add155[8:5];
  assign _lookup158[5] = 12'hf00 >> _add155[8:5];
  assign _lookup158[6] = 12'hfff >> _add155[8:5];
  assign _multiply160 = _lookup158 * _add155[4:0];
  assign { _001_[11], _add162 } = _lookup157 + _multiply160[11:5];
  assign _select165 = _min43 ? _subtract164 : _add162[10:3];
  assign _subtract54 = ~ _less52;
  assign _subtract66 = ~ _subtract61[3];
  assign _subtract79 = ~ _subtract74[5];
  assign _subtract92 = ~ _subtract87[6];
  assign _subtract105 = ~ _subtract100[7];
  assign _subtract118 = ~ _subtract113[8];
  assign _subtract131 = ~ _subtract126[9];
  assign _subtract144 = ~ _subtract139[10];
  assign _subtract154 = ~ _subtract151[11];
  assign _subtract164 = ~ _add162[10:3];
  assign _subtract5 = ~ j;
  assign _subtract12 = ~ k;
  assign _subtract18 = ~ q;
  assign _add86 = { _add80, 2'h1 };
  assign _002_[17:0] = _subtract9;
  assign _003_[6:0] = _select13;
  assign _add150 = { _add145, 2'h1 };
  assign _add112 = { _add106, 2'h1 };
  assign _add125 = { _add119, 2'h1 };
  assign _add73 = { _add67, 2'h1 };
  assign _004_[17:0] = _subtract15;
  assign _005_[6:0] = _select19;
  assign _add60 = { _subtract54, 2'h1 };
  assign _006_[17:0] = _subtract21;
  assign _007_[17:0] = _subtract23;
  assign _008_[17:0] = _subtract24;
  assign _009_[17:0] = _subtract25;
  assign _010_[17:0] = _subtract26;
  assign _011_[34:0] = _multiply27;
  assign _012_[17:0] = _subtract29;
  assign _013_[34:0] = _multiply30;
  assign _014_[17:0] = _subtract32;
  assign _015_[34:0] = _multiply33;
  assign _016_[17:0] = _subtract35;
  assign _017_[34:0] = _multiply36;
  assign _018_[17:0] = _subtract38;
  assign _019_[34:0] = _multiply39;
  assign _subtract51[1] = _less52;
  assign _020_[0] = _min43;
  assign _021_[17:0] = _subtract44;
  assign _039_[16:0] = _min47;
  assign _040_[1:0] = { _less52, _subtract51[0] };
  assign _041_[0] = _select53;
  assign _add138 = { _add132, 2'h1 };
  assign _001_[10:0] = _add162;
  assign _000_[6:0] = _select6;
  assign _add99 = { _add93, 2'h1 };
endmodule
/* verilator lint_restore */
